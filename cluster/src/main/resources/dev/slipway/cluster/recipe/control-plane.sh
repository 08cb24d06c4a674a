# shellcheck shell=bash
# Makes a control plane by kubeadm's phases. It needs nothing from any other host.

KUBERNETES=/etc/kubernetes

phase() {
  local config=$1
  shift
  kubeadm init phase "$@" --config "$config" >/dev/null
}

# issue_certificates CONFIG ETCD_TYPE NAMES_DIGEST. kubeadm keeps a certificate whatever its names.
issue_certificates() {
  local note=/var/lib/slipway/apiserver-names
  file_is $note 0644 "$3" || rm -f $KUBERNETES/pki/apiserver.{crt,key}
  issue_missing "$1" "$2"
  write_file $note 0644 "$3"
}

# kubeadm refuses what a killed run has left torn. That is then made anew.
issue_missing() {
  phase "$1" certs all 2>/dev/null && return
  rm -f $KUBERNETES/pki/{apiserver,apiserver-kubelet-client,front-proxy-client}.{crt,key}
  phase "$1" certs all 2>/dev/null && return
  if [[ $2 == stacked ]]; then
    rm -f $KUBERNETES/pki/{apiserver-etcd-client,etcd/{server,peer,healthcheck-client}}.{crt,key}
  fi
  phase "$1" certs all
}

# remake CONFIG PHASE NAME FILE...
remake() {
  phase "$1" "$2" "$3" 2>/dev/null && return
  rm -f "${@:4}"
  phase "$1" "$2" "$3"
}

# A comment, which the kubelet does not take for a change, says which settings a manifest is from.
is_stamped() {
  local text
  [[ -f $KUBERNETES/manifests/$1.yaml ]] && text=$(<"$KUBERNETES/manifests/$1.yaml") && [[ $text == *"# slipway: $2" ]]
}

stamp() {
  local text
  text=$(sed '/^# slipway: /d' "$KUBERNETES/manifests/$1.yaml")
  write_file "$KUBERNETES/manifests/$1.yaml" 0600 "$text"$'\n'"# slipway: $2"$'\n'
}

has_ended() { [[ ! -d /proc/$1 ]]; }

# replace_pod PROGRAM COMMAND...: runs what rewrites its manifest. If that changes a pod which runs,
# it waits for the old process to end, so that its health is not taken for the new one's.
replace_pod() {
  local manifest=$KUBERNETES/manifests/$1.yaml before='' pid=''
  if [[ -f $manifest ]]; then
    before=$(sed '/^# slipway: /d' "$manifest")
    pid=$(pgrep --oldest --exact "${1:0:15}") || true
  fi
  "${@:2}"
  if [[ -n $pid && $before != "$(sed '/^# slipway: /d' "$manifest")" ]] && systemctl --quiet is-active kubelet; then
    await 180 has_ended "$pid" || fail "The kubelet has not replaced $1."
  fi
}
