# shellcheck shell=bash disable=SC2154
# The bridge network plugin: a bridge for this node's pods, and a route to every other node's.
# Given: $NODE_NAME, $NODE_IP, and the array $pod_ranges.

kubeconfig=/etc/kubernetes/kubelet.conf
cni_config=/etc/cni/net.d/10-slipway.conflist
memory=/var/lib/slipway/bridge-nodes
protocol=83 # marks the routes that are ours

# By node name, "RANGE...|ADDRESS...". A node chooses its own addresses, so they come quoted.
declare -A nodes=()
# shellcheck disable=SC2016
template='{{.type}} {{with .object}}{{.metadata.name}} {{range .spec.podCIDRs}}{{.}} {{end}}|{{range .status.addresses}}{{if eq .type "InternalIP"}} {{printf "%q" .address}}{{end}}{{end}}{{end}}{{"\n"}}'

# Sets $bits to an address as zeros and ones, and $family to 4 or 6. Fails for anything else.
parse_address() {
  local groups group width=8 base=10 filler='' colons=${1//[^:]/} i
  if [[ $1 =~ ^[0-9]{1,3}(\.[0-9]{1,3}){3}$ ]]; then
    family=4
    IFS=. read -ra groups <<<"$1"
  elif [[ $1 =~ ^[0-9a-f]{0,4}(:[0-9a-f]{0,4}){2,7}$ ]]; then
    family=6 width=16 base=16
    for ((i = ${#colons}; i < 8; i++)); do filler+=:0; done
    IFS=: read -ra groups <<<"${1/::/$filler:}:"
  else
    return 1
  fi
  bits=''
  for group in "${groups[@]}"; do
    for ((i = width - 1; i >= 0; i--)); do bits+=$((($base#${group:-0} >> i) & 1)); done
  done
}

# Whether a range lies within the cluster's, so that no Node can draw other traffic. Sets $family.
is_pod_range() {
  local bits own own_family whole
  [[ $1 =~ ^[^/]+/[1-9][0-9]{0,2}$ ]] && parse_address "${1%/*}" || return
  own=${bits:0:${1#*/}} own_family=$family
  for whole in "${pod_ranges[@]}"; do
    parse_address "${whole%/*}"
    [[ $family != "$own_family" || $own != "${bits:0:${whole#*/}}"* ]] || return 0
  done
  return 1
}

configure_pods() {
  local range ranges='' family mtu=1500 device address
  for range; do
    ! is_pod_range "$range" || ranges+="${ranges:+, }[{\"subnet\": \"$range\"}]"
  done
  [[ -n $ranges ]] || return 0
  while read -r _ device _ address _; do
    [[ ${address%/*} != "$NODE_IP" ]] || read -r mtu <"/sys/class/net/$device/mtu"
  done < <(ip -oneline address show)
  write_file "$cni_config" 0644 '{
  "cniVersion": "1.0.0",
  "name": "slipway",
  "plugins": [
    {"type": "bridge", "bridge": "cni0", "mtu": '"$mtu"', "isDefaultGateway": true,
     "forceAddress": true, "hairpinMode": true,
     "ipam": {"type": "host-local", "ranges": ['"$ranges"']}},
    {"type": "portmap", "capabilities": {"portMappings": true}}
  ]
}
'
}

# Adds the routes that one node needs to $wanted, as gateways by range.
want_routes() {
  local ranges addresses range address family range_family bits
  read -ra ranges <<<"${1%%|*}"
  read -ra addresses <<<"${1#*|}"
  for range in "${ranges[@]}"; do
    is_pod_range "$range" || continue
    range_family=$family
    for address in "${addresses[@]}"; do
      [[ $address == \"*\" ]] || continue
      address=${address:1:-1}
      if parse_address "$address" && [[ $family == "$range_family" ]]; then
        wanted[$range]=$address
        break
      fi
    done
  done
}

# Reads the kernel's routes and changes only those that differ. One that fails is tried next time.
set_routes() {
  local -A wanted=()
  local name whole family range gateway
  for name in "${!nodes[@]}"; do [[ $name == "$NODE_NAME" ]] || want_routes "${nodes[$name]}"; done
  for whole in "${pod_ranges[@]}"; do
    [[ $whole == *:* ]] && family=6 || family=4
    while read -r range _ gateway _; do
      case ${wanted[$range]:-} in
        '') ip "-$family" route delete "$range" proto $protocol ;;
        "$gateway") unset 'wanted[$range]' ;;
      esac
    done < <(ip "-$family" route show proto $protocol)
  done
  for range in "${!wanted[@]}"; do
    ip route replace "$range" via "${wanted[$range]}" proto $protocol ||
      echo "no route to $range: the bridge plugin needs ${wanted[$range]} on this host's own network" >&2
  done
}

masquerade() {
  local range program rule
  for range in "${pod_ranges[@]}"; do
    [[ $range == *:* ]] && program=ip6tables || program=iptables
    rule=(POSTROUTING -s "$range" ! -d "$range" -m comment --comment slipway-bridge -j MASQUERADE)
    $program -w -t nat -C "${rule[@]}" 2>/dev/null || $program -w -t nat -A "${rule[@]}"
  done
}

# Pods that start after a reboot need their routes even while no API server answers.
recall() {
  local version name facts
  [[ -f $memory ]] || return 0
  {
    read -r version && [[ $version == 'version 1' ]] || return 0
    while read -r name facts; do nodes[$name]=$facts; done
  } <"$memory"
}

converge() {
  local name text=$'version 1\n'
  set_routes
  for name in "${!nodes[@]}"; do text+="$name ${nodes[$name]}"$'\n'; done
  write_file "$memory" 0644 "$text"
}

# Takes in one line of the watch. Fails if it changes nothing, as after a heartbeat.
learn() {
  local type name facts ranges
  read -r type name facts <<<"$1"
  [[ $name =~ ^[a-z0-9][a-z0-9.-]*$ ]] || return
  unset 'unseen[$name]'
  case $type in
    DELETED) unset 'nodes[$name]' ;;
    ADDED | MODIFIED)
      if [[ $name == "$NODE_NAME" && (${nodes[$name]:-} != "$facts" || ! -f $cni_config) ]]; then
        read -ra ranges <<<"${facts%%|*}"
        configure_pods "${ranges[@]}"
      fi
      [[ ${nodes[$name]:-} != "$facts" ]] && nodes[$name]=$facts
      ;;
    *) return 1 ;;
  esac
}

api() { kubectl --kubeconfig "$kubeconfig" --cache-dir /var/lib/slipway/kubectl-cache "$@"; }

# A watch does not tell when it has named all nodes, so those that it has not named are looked up.
forget_departed() {
  local name listed
  listed=$'\n'$(api get nodes --output name --request-timeout 20s)$'\n' || return
  for name in "${!unseen[@]}"; do [[ $listed == *$'\n'"node/$name"$'\n'* ]] || unset 'nodes[$name]'; done
  unseen=()
}

# Follows one watch on standard input to its end. Changes that come together are made together.
follow() {
  local -A unseen=()
  local name line='' part changed=false patience=3
  for name in "${!nodes[@]}"; do unseen[$name]=1; done
  while :; do
    if IFS= read -r -t $patience part; then
      learn "$line$part" && changed=true
      line='' failures=0
    elif (($? > 128)); then
      line+=$part patience=30
      ((${#unseen[@]} == 0)) || { forget_departed && changed=true; }
    else
      break
    fi
    ! $changed || read -r -t 0 || { converge; changed=false; }
    repair_in_time
  done
  ! $changed || converge
}

# A restart of the network or of a firewall drops routes and rules.
repair_in_time() {
  ((SECONDS >= next_repair)) || return 0
  next_repair=$((SECONDS + 30))
  masquerade
  set_routes
}

# Far cheaper than to have kubectl find out. A balancer takes connections even with no server behind
# it, but only a server answers plain HTTP with a complaint. kubectl still gets a turn now and
# then, for a balancer that passes on nothing but TLS.
api_listens() {
  local pattern='https://\[?([^]"[:space:]]+)\]?:([0-9]+)'
  [[ -f $kubeconfig ]] || return
  [[ $(<"$kubeconfig") =~ $pattern ]] && ((++knocks % 25)) || return 0
  # shellcheck disable=SC2016
  timeout 2 bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf "GET / HTTP/1.0\r\n\r\n" >&3 && read -rn1 <&3' \
    - "${BASH_REMATCH[@]:1}" 2>/dev/null
}

run_bridge() {
  local next_repair=0 failures=0 knocks=0 pause silence
  exec {silence}<> <(:)
  recall
  while :; do
    repair_in_time
    pause=0.2
    if api_listens; then
      follow < <(api get nodes --watch --output-watch-events --output "go-template=$template")
      ((++failures < 60)) && pause=0.5 || pause=3
    fi
    read -r -t $pause -u "$silence"
  done
}
