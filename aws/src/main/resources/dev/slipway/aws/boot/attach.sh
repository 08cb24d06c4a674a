# shellcheck shell=bash disable=SC2154
# An etcd member's network interface and volume, which pass from one instance to the next.
# Given: $CLUSTER, $OWNER_TAG, $MEMBER_TAG, $MEMBER_IP, $ETCD_STORE, and the array $peers.

disk=/var/lib/etcd
notes=/var/lib/slipway
table=2380

# find_ours ACTION ID_ELEMENT WHAT: sets $found to AWS's description and $id to its id, once no
# other instance holds it.
find_ours() {
  local holder
  found=$(ec2 "$1" "Filter.1.Name=tag:$OWNER_TAG" "Filter.1.Value.1=$CLUSTER" \
    Filter.2.Name=tag:Name "Filter.2.Value.1=$MEMBER_TAG")
  mapfile -t ids < <(grep -o "<$2>[^<]*" <<<"$found" | cut -d '>' -f 2 | sort -u)
  # Never a failure, which would end the very run that has just made one.
  ((${#ids[@]} > 0)) || wait_for $((1 << 31)) "There is no $3 named $MEMBER_TAG. \`slipway apply\` makes one."
  ((${#ids[@]} == 1)) || wait_for 60 "More than one $3 is named $MEMBER_TAG: ${ids[*]}. Rename all but the right one."
  id=${ids[0]}
  holder=$(xml_value "$found" instanceId) || true
  [[ ${holder:-$NODE_NAME} == "$NODE_NAME" ]] || wait_for 900 "The $3 $id is still attached to $holder."
}

is_attached() { [[ $found == *"<instanceId>$NODE_NAME<"* ]]; }

link_with() { ip -oneline link | sed -n "/ $1 /{s/^[0-9]*: \([^:@]*\).*/\1/p;q}" | grep .; }

interface_holds() {
  local link peer
  [[ -s $notes/member-interface ]] && link=$(link_with "$(<$notes/member-interface)") &&
    [[ $(ip -oneline -4 address show dev "$link" up) == *" $MEMBER_IP/"* ]] &&
    [[ -n $(ip rule show from "$MEMBER_IP" table $table) && -n $(ip route show table $table) ]] || return
  for peer in "${peers[@]}"; do [[ -n $(ip route show "$peer/32") ]] || return; done
}

# AWS drops a packet that leaves by another interface than its address's, and etcd refuses a peer
# that calls from an address that its certificate lacks.
configure_interface() {
  local link gateway peer via
  link=$(link_with "$(<$notes/member-interface)") || return
  gateway=$(ip -4 route show default | sed -n 's/.* via \([^ ]*\).*/\1/p;q')
  via=(via "$gateway" dev "$link" onlink src "$MEMBER_IP")
  ip link set "$link" up && ip address replace "$MEMBER_IP/32" dev "$link" &&
    ip route replace default "${via[@]}" table $table || return
  # After the rule for local addresses, which Cilium moves to priority 100.
  [[ -n $(ip rule show from "$MEMBER_IP" table $table) ]] || ip rule add from "$MEMBER_IP" table $table priority $table || return
  for peer in "${peers[@]}"; do ip route replace "$peer/32" "${via[@]}" || return; done
}

# A restart of the network service may take away what it did not configure.
keep_interface() { interface_holds || configure_interface; }

# reserve_link MAC: otherwise cloud-init and networkd take the link as it appears, and flush its routes.
reserve_link() {
  write_file /etc/cloud/cloud.cfg.d/90-slipway-no-hotplug.cfg 0644 $'updates: {network: {when: [boot-new-instance]}}\n'
  write_file /etc/systemd/network/05-slipway-etcd.network 0644 $'[Match]\nMACAddress='"$1"$'\n\n[Link]\nUnmanaged=yes\n'
  ! systemctl --quiet is-active systemd-networkd || networkctl reload || systemctl restart systemd-networkd
}

attach_interface() {
  local found id
  if [[ ! -s $notes/member-interface ]]; then
    find_ours DescribeNetworkInterfaces networkInterfaceId 'network interface'
    [[ $found == *">$MEMBER_IP<"* ]] ||
      wait_for 0 "$id no longer has the address $MEMBER_IP. Run \`slipway apply\`, and replace this instance."
    reserve_link "$(xml_value "$found" macAddress)"
    is_attached || ec2 AttachNetworkInterface "NetworkInterfaceId=$id" "InstanceId=$NODE_NAME" DeviceIndex=1 >/dev/null
    write_file $notes/member-interface 0644 "$(xml_value "$found" macAddress)"
  fi
  if ! await 60 link_with "$(<$notes/member-interface)" >/dev/null; then
    rm $notes/member-interface
    fail "The network interface of $MEMBER_TAG is attached, but the kernel does not show it."
  fi
  configure_interface
}

# device_of VOLUME_ID [ROOT]. On NVMe the name that was asked for means nothing; the serial number does.
device_of() {
  local root=${2:-} name serial
  for name in "$root"/sys/block/nvme*; do
    [[ -r $name/device/serial ]] && read -r serial <"$name/device/serial" && [[ $serial == "${1/-/}" ]] &&
      echo "/dev/${name##*/}" && return
  done
  for name in "/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${1/-/}" /dev/xvdu /dev/sdu; do
    [[ -e $root$name ]] && echo "$name" && return
  done
  return 1
}

# A new volume may read as noise, so only the store can tell it from one whose file system is damaged.
format_if_new() {
  local volume=$1 device=$2 signs status=0 listed
  signs=$(blkid --probe --output export "$device") || status=$?
  if ((status == 0)); then
    [[ $'\n'$signs$'\n' == *$'\nTYPE=ext4\n'* ]] ||
      wait_for 0 "$volume holds something other than etcd's file system, and is left as it is: ${signs//$'\n'/ }"
    return
  fi
  # blkid says the same of a device that it cannot read.
  if ((status != 2)) || ! head -c 1048576 "$device" >/dev/null; then fail "Could not read $volume at $device."; fi
  listed=$(store_list "$ETCD_STORE")
  [[ $'\n'$listed != *$'\n'"$volume "* ]] ||
    wait_for 0 "$volume has held etcd's data, but has no file system now. It is left as it is." \
      "Repair it with e2fsck; or terminate this instance, delete the volume and run \`slipway apply\`."
  mkfs.ext4 -q -F -L etcd "$device"
}

attach_volume() {
  local found id device is_new=false
  if [[ -s $notes/member-volume ]]; then
    id=$(<$notes/member-volume)
  else
    is_new=true
    find_ours DescribeVolumes volumeId volume
    is_attached || ec2 AttachVolume "VolumeId=$id" "InstanceId=$NODE_NAME" Device=/dev/xvdu >/dev/null
  fi
  if ! device=$(await 60 device_of "$id"); then
    rm -f $notes/member-volume
    fail "$id is attached, but the kernel shows no device for it."
  fi
  if $is_new; then
    format_if_new "$id" "$device"
    store_write "$ETCD_STORE$id" $'version 1\n'"member $MEMBER_NAME"$'\n'
    write_file $notes/member-volume 0644 "$id"
  fi
  mkdir -p $disk
  mount -t ext4 -o noatime "$device" $disk
  chmod 0700 $disk
  # The volume may have been enlarged.
  resize2fs "$device" &>/dev/null || true
}
