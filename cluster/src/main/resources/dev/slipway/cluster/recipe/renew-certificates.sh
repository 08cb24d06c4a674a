# shellcheck shell=bash
# Renews this host's certificates once any has less than 30 days left.

unfinished=/var/lib/slipway/renewal-unfinished

expiry_is_near() {
  local certificate
  for certificate in /etc/kubernetes/pki/{apiserver*,front-proxy-client,etcd/{server,peer,healthcheck-client}}.crt; do
    [[ ! -f $certificate ]] || openssl x509 -checkend $((30 * 86400)) -noout -in "$certificate" >/dev/null || return 0
  done
  return 1
}

# restart_static_pod NAME SIGNAL: kubelet starts it again.
# etcd needs no restart: it reads its files for every connection.
restart_static_pod() {
  local id
  for id in $(ctr --namespace k8s.io containers list --quiet \
    "labels.\"io.kubernetes.container.name\"==$1,labels.\"io.kubernetes.pod.namespace\"==kube-system"); do
    ctr --namespace k8s.io tasks kill --signal "$2" "$id" 2>/dev/null || true # it may have ended long ago
  done
}

# Each argument names a certificate for etcd that is outside kubeadm's own configuration.
renew_certificates() {
  local name
  [[ -e $unfinished ]] || expiry_is_near || return 0
  : >$unfinished
  for name; do kubeadm certs renew "$name" --config /etc/slipway/etcd-certificates.yaml; done
  if [[ -f /etc/kubernetes/manifests/kube-apiserver.yaml ]]; then
    kubeadm certs renew all --config /etc/kubernetes/kubeadm-config.yaml
    restart_static_pod kube-controller-manager SIGTERM
    restart_static_pod kube-scheduler SIGTERM
    # Asked to end, it would close its port and then wait a minute for its watches.
    restart_static_pod kube-apiserver SIGKILL
  fi
  rm $unfinished
}
