# shellcheck shell=bash

# keep_authority PATH CERTIFICATE: another cluster's CA may be the only copy that there is.
keep_authority() {
  [[ ! -s $1 || $(<"$1") == "${2%$'\n'}" ]] ||
    fail "$1 is the CA of another cluster. Delete that cluster, or run 'kubeadm reset' on this host."
}

# Where SELinux confines containers, static pods may use only what is labelled for them.
share_with_pods() {
  selinux_enforces || return 0
  mkdir -p -- "$@" && chcon -R -t container_file_t -- "$@"
}
