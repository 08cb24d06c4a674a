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

kubeadm_issues() { kubeadm init phase certs "$1" --config /etc/slipway/etcd-certificates.yaml; }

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
