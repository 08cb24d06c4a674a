# shellcheck shell=bash disable=SC2154
# What a control plane does for the cluster with nobody present.
# Given: attach.sh, $JOIN, $BOOT_FOLDERS, $GROUP_LABEL, $PROXY_DIGEST and $PROXY_PATCH.

published=/run/slipway/token-published

kube() {
  local config=/etc/kubernetes/super-admin.conf
  [[ -f $config ]] || config=/etc/kubernetes/admin.conf
  kubectl --kubeconfig $config --request-timeout 20s "$@"
}

init_phase() { kubeadm init phase "$@" --config /etc/kubernetes/kubeadm-config.yaml >/dev/null; }

api_is_ready() { kube get --raw /readyz >/dev/null; }

await_api() {
  local said
  keep_interface
  said=$(api_is_ready 2>&1) && return
  # shellcheck disable=SC2012
  said=$(ls -t /var/log/pods/kube-system_kube-apiserver-*/*/*.log 2>/dev/null | sed -n 2p) || true
  [[ -z $said ]] || wait_for 120 'The API server has ended. Its last lines:' "$(tail -n 5 "$said" | cut -d ' ' -f 4- | cut -c-400)"
  wait_for 600 'The API server is not ready yet.'
}

# What `kubeadm init` leaves in a cluster, by which kubelets join and renew.
store_records() {
  kube create clusterrolebinding kubeadm:cluster-admins --clusterrole cluster-admin --group kubeadm:cluster-admins \
    --dry-run=client --output yaml | kube apply --server-side --force-conflicts --filename - >/dev/null
  init_phase upload-config all
  init_phase bootstrap-token --skip-token-print
  keep_kube_proxy
  : >"$notes/records-stored"
}

# Once for each instance, so that an old control plane does not undo a new one's work, and not
# before all are of this release, since kube-proxy may not be newer than an API server.
keep_kube_proxy() {
  local found releases
  [[ -n $PROXY_DIGEST && ! -e $notes/kube-proxy-kept ]] || return 0
  found=$(kube --namespace kube-system get daemonset kube-proxy --ignore-not-found \
    --output 'jsonpath={.kind} {.metadata.annotations.slipway\.dev/digest}') || return
  if [[ $found != *" $PROXY_DIGEST" ]]; then
    releases=$(kube get nodes --selector "node-role.kubernetes.io/control-plane" \
      --output 'jsonpath={range .items[*]}{.status.nodeInfo.kubeletVersion}{"\n"}{end}') || return
    [[ -z $found ]] || ! grep -qvxF "$(kubelet --version | cut -d ' ' -f 2)" < <(printf %s "$releases") || return 0
    init_phase addon kube-proxy &&
      kube --namespace kube-system patch daemonset kube-proxy --type json --patch "$PROXY_PATCH" >/dev/null || return
  fi
  : >"$notes/kube-proxy-kept"
}

token_is_fresh() { [[ -f $published ]] && (($(date +%s) - $(<$published) < 900)); }

publish_token() {
  local token now
  now=$(date +%s)
  token=$(kubeadm token create --kubeconfig /etc/kubernetes/admin.conf --ttl 1h --description 'For new instances') &&
    store_write "${JOIN}token" $'version 1\n'"token $token"$'\n'"expires $((now + 3600))"$'\n' &&
    echo "$now" >$published
}

# label_node NAME BOOT: gives the labels that a kubelet may not give itself. The node only says
# which boot file is its own; that file is believed if AWS has the instance in the file's group.
label_node() {
  local tags group folder header labels
  [[ $1 =~ ^i-[0-9a-f]+$ && $2 =~ ^[0-9a-f]+$ ]] || return
  tags=$(ec2 DescribeInstances "InstanceId.1=$1" "Filter.1.Name=tag:$OWNER_TAG" "Filter.1.Value.1=$CLUSTER") || return
  [[ ${tags//[[:space:]]/} =~ \<key\>$GROUP_LABEL\</key\>\<value\>([^<]+) ]] || return
  group=${BASH_REMATCH[1]}
  for folder in "${BOOT_FOLDERS[@]}"; do
    header=$(store_get "$folder$2" 2>/dev/null | sed -n '1,5s/^# labels: //p')
    read -ra labels <<<"$header"
    if [[ " $header " == *" $GROUP_LABEL=$group "* ]]; then
      kube label --overwrite node "$1" "${labels[@]}"
      return
    fi
  done
  echo "$1 names no boot file of its group $group." >&2
  return 1
}

label_nodes() {
  local nodes name boot
  nodes=$(kube get nodes --selector "slipway.dev/boot,!$GROUP_LABEL" \
    --output 'jsonpath={range .items[*]}{.metadata.name} {.metadata.labels.slipway\.dev/boot}{"\n"}{end}') || return
  while read -r name boot; do
    [[ -z $name ]] || label_node "$name" "$boot" </dev/null
  done <<<"$nodes"
}

# An API server stays ready on the other members, so a rolling update could not tell otherwise.
report_member() {
  local state=healthy
  has_quorum "$MEMBER_IP" || state=unhealthy
  [[ $state != "${member_state-}" ]] || return 0
  kube annotate --overwrite node "$NODE_NAME" "slipway.dev/etcd=$state" >/dev/null && member_state=$state
}

run_steward() {
  know_thyself
  while true; do
    keep_interface
    token_is_fresh || publish_token
    label_nodes
    report_member
    keep_kube_proxy
    sleep 10
  done
}
