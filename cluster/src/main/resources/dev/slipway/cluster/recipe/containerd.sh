# shellcheck shell=bash disable=SC2034

# Without CAP_SYS_RESOURCE, as in a container, no pod could start with a lowered OOM score.
RESTRICT_OOM=false
while read -r field value; do
  [[ $field != CapBnd: ]] || (((16#$value >> 24) & 1)) || RESTRICT_OOM=true
done </proc/1/status

SELINUX=false
! selinux_enforces || SELINUX=true

is_ours() {
  local first
  read -r first <"$1" && [[ $first == '# Written by Slipway'* ]]
}

# Keeps another installation's settings for the day when ours is removed, and drops registries
# but those given.
clear_containerd() {
  local config=/etc/containerd/config.toml hosts registry
  [[ ! -s $config ]] || is_ours $config || cp -p $config $config.before-slipway
  for hosts in /etc/containerd/certs.d/*/hosts.toml; do
    is_ours "$hosts" 2>/dev/null || continue
    for registry; do [[ $hosts != "/etc/containerd/certs.d/$registry/hosts.toml" ]] || continue 2; done
    rm -rf -- "${hosts%/*}"
  done
}
