# shellcheck shell=bash
# Takes DEVICE FOLDER FILESYSTEM OPTIONS [MKFS_ARGUMENT]...
set -e
device=$1 folder=$2 filesystem=$3 options=$4
shift 4
udevadm settle || true
[[ -b $device ]] || {
  echo "there is no device $device; on most instance types, volumes are /dev/nvme1n1 and up" >&2
  exit 1
}
# Only status 2 says that the device is blank.
status=0
blkid --probe "$device" >/dev/null || status=$?
((status != 2)) || "mkfs.$filesystem" "$@" "$device"
mkdir -p "$folder"
entry="UUID=$(blkid --probe --output value --match-tag UUID "$device") $folder $filesystem $options,nofail 0 2"
grep -qxF "$entry" /etc/fstab || echo "$entry" >>/etc/fstab
mountpoint -q "$folder" || mount "$folder"
