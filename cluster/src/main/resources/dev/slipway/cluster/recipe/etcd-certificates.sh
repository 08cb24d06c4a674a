# shellcheck shell=bash

# Each argument is kubeadm's name for a certificate, such as etcd-peer.
certificate_stem() { stem=/etc/kubernetes/pki/${1/#etcd-/etcd/}; }

have_certificates() {
  local name stem
  for name; do
    certificate_stem "$name"
    [[ -s $stem.crt && -s $stem.key ]] || return
  done
}

# kubeadm is shown etcd's folder alone. Seeing the cluster's CA without its key, as on a host that
# is no control plane, it would ask for all of a control plane's certificates.
kubeadm_issues() {
  local view status=0
  view=$(mktemp -d)
  ln -s /etc/kubernetes/pki/etcd "$view/etcd"
  printf '%s\ncertificatesDir: %s\n' "$(</etc/slipway/etcd-certificates.yaml)" "$view" >"$view/config.yaml"
  kubeadm init phase certs "$1" --config "$view/config.yaml" || status=$?
  rm -r "$view"
  return $status
}

# kubeadm keeps a certificate that fits, and refuses one that is cut short or names another address.
issue_certificates() {
  local name stem said
  for name; do
    kubeadm_issues "$name" &>/dev/null && continue
    certificate_stem "$name"
    rm -f "$stem.crt" "$stem.key"
    said=$(kubeadm_issues "$name" 2>&1) || fail "could not make the certificate $name: $said"
  done
}
