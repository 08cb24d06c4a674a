# shellcheck shell=bash
# Each aspect of the system has a test, X_holds, and a remedy, set_X, which take the same arguments.

host_name_holds() { [[ $(</proc/sys/kernel/hostname) == "$NODE_NAME" ]] && file_is /etc/hostname 0644 "$NODE_NAME"$'\n'; }

set_host_name() {
  hostnamectl set-hostname -- "$NODE_NAME" 2>/dev/null || hostname -- "$NODE_NAME"
  printf '%s\n' "$NODE_NAME" >/etc/hostname
}

swap_entry='^[[:space:]]*[^#[:space:]]+[[:space:]]+[^[:space:]]+[[:space:]]+swap([[:space:]]|$)'

# In a container, the swap that shows is that of the machine around it.
swap_in_use() { [[ ! -e /run/systemd/container ]] && { read -r _ && read -r _; } 2>/dev/null </proc/swaps; }

swap_holds() {
  local line
  ! swap_in_use || return
  [[ -f /etc/fstab ]] || return 0
  while read -r line || [[ -n $line ]]; do
    [[ ! $line =~ $swap_entry ]] || return
  done </etc/fstab
}

set_swap() {
  # zram and swap partitions that systemd finds by itself are in no file.
  systemctl --quiet mask swap.target
  [[ ! -f /etc/fstab ]] || sed -i --follow-symlinks -E "/$swap_entry/s/^/# off for Kubernetes: /" /etc/fstab
  ! swap_in_use || swapoff -a
}

# A feature may be built into the kernel, or loaded where modprobe cannot be used.
kernel_has() {
  case $1 in
    overlay) [[ -d /sys/module/overlay || $(</proc/filesystems) == *overlay* ]] ;;
    br_netfilter) [[ -e /proc/sys/net/bridge/bridge-nf-call-iptables ]] ;;
    nf_conntrack) [[ -e /proc/sys/net/netfilter/nf_conntrack_max ]] ;;
    ip_vs) [[ -e /proc/net/ip_vs ]] ;;
  esac
}

modules_holds() {
  local module list
  for module; do kernel_has "$module" || return; done
  printf -v list '%s\n' "$@"
  file_is /etc/modules-load.d/slipway.conf 0644 "$list"
}

set_modules() {
  local module list
  for module; do
    kernel_has "$module" || modprobe "$module" || fail "the kernel lacks the module $module"
  done
  printf -v list '%s\n' "$@"
  write_file /etc/modules-load.d/slipway.conf 0644 "$list"
}

# A higher value than ours will do, and one that cannot be written is not this host's to set.
setting_holds() {
  local name=${1%=*} value
  local file=/proc/sys/${name//.//}
  read -r value <"$file" && { ((value >= ${1#*=})) || [[ ! -w $file ]]; }
}

# settings_holds FILE NAME=VALUE...
settings_holds() {
  local setting list
  for setting in "${@:2}"; do setting_holds "$setting" 2>/dev/null || return; done
  printf -v list '%s\n' "${@:2}"
  file_is "$1" 0644 "$list"
}

set_settings() {
  local setting name list
  for setting in "${@:2}"; do
    name=${setting%=*}
    setting_holds "$setting" || echo "${setting#*=}" >"/proc/sys/${name//.//}" || fail "could not set $setting"
  done
  printf -v list '%s\n' "${@:2}"
  write_file "$1" 0644 "$list"
}

time_zone_holds() { [[ /etc/localtime -ef /usr/share/zoneinfo/$1 ]]; }

set_time_zone() {
  [[ -f /usr/share/zoneinfo/UTC ]] || install_packages tzdata
  [[ $1 != *..* && -f /usr/share/zoneinfo/$1 ]] || fail "this host knows no time zone $1"
  [[ ! -f /etc/timezone ]] || printf '%s\n' "$1" >/etc/timezone
  ln -sfn "/usr/share/zoneinfo/$1" /etc/localtime
}

has_package() {
  if have dpkg-query; then
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' -- "${1%%=*}" 2>/dev/null) == installed* ]]
  else
    rpm --quiet --query --whatprovides -- "$1" || rpm --quiet --query -- "$1"
  fi
}

# Sets $missing. Each argument is program:NAME, deb:PACKAGE, rpm:PACKAGE or selinux:PACKAGE.
find_missing() {
  local wish name family=rpm
  ! have dpkg-query || family=deb
  missing=()
  for wish; do
    name=${wish#*:}
    case $family/$wish in
      deb/program:ip) have ip || missing+=(iproute2) ;;
      rpm/program:ip) have ip || missing+=(iproute) ;;
      */program:*) have "$name" || missing+=("$name") ;;
      deb/deb:* | rpm/rpm:*) has_package "$name" || missing+=("$name") ;;
      rpm/selinux:*) ! selinux_enforces || has_package "$name" || missing+=("$name") ;;
    esac
  done
}

packages_holds() { find_missing "$@" && ((${#missing[@]} == 0)); }

set_packages() { find_missing "$@" && install_packages "${missing[@]}"; }
