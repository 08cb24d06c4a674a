# shellcheck shell=bash disable=SC2154
# Given: $names, the lines for /etc/hosts.

# A machine that joins by a script is not among the file's hosts.
[[ $names == *" $NODE_NAME "* ]] || names+=$'\n'"$NODE_IP $NODE_NAME"

# cloud-init would write the file anew at every boot.
cloud_init=(/etc/cloud/cloud.cfg.d/99-slipway.cfg 0644 $'manage_etc_hosts: false\n')

names_hold() {
  block_is /etc/hosts "$names" &&
    { [[ ! -d /etc/cloud/cloud.cfg.d ]] || file_is "${cloud_init[@]}"; }
}

set_names() {
  [[ ! -d /etc/cloud/cloud.cfg.d ]] || write_file "${cloud_init[@]}"
  write_block /etc/hosts "$names"
}
