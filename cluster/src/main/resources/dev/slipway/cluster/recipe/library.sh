# shellcheck shell=bash
# Functions for every probe and action. They never rely on `set -e`, which bash suspends in a
# condition. Arguments of functions and builtins are on no command line, so they may be secret.

# Under sudo, Red Hat's PATH lacks /usr/local.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:$PATH
umask 022

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# file_is PATH MODE CONTENT. Only a private file's mode is worth the cost of a process.
file_is() {
  local LC_ALL=C found
  [[ -f $1 ]] || return 1
  ! IFS= read -r -d '' found <"$1" && [[ $found == "$3" ]] || return 1
  case $2 in
    *00) [[ 0$(stat -Lc %a -- "$1") == "$2" ]] ;;
    07*) [[ -x $1 ]] ;;
  esac
}

# write_file PATH MODE CONTENT. The draft is hidden, since kubelet runs any other file that it finds
# among its manifests, and has a fixed name, so that the next run clears up after a killed one.
write_file() {
  file_is "$@" && return
  local folder=${1%/*}/
  local draft=$folder.${1##*/}.new
  [[ -d $folder ]] || mkdir -p -- "$folder" || return
  (umask 077 && printf %s "$3" >"$draft") && chmod "$2" -- "$draft" && mv -fT -- "$draft" "$1"
}

# await SECONDS COMMAND...: tries until the command succeeds.
await() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

# port_open ADDRESS PORT, for an address of this host.
port_open() { { : <>"/dev/tcp/$1/$2"; } 2>/dev/null; }

# service_stamped NAME STAMP: its process has the stamp in its environment.
service_stamped() {
  local pid entry
  pid=$(systemctl show --property=MainPID "$1.service") || return 1
  while IFS= read -r -d '' entry; do
    [[ $entry != "SLIPWAY_STAMP=$2" ]] || return 0
  done 2>/dev/null <"/proc/${pid#*=}/environ"
  return 1
}

# service_runs NAME STAMP: and it starts at boot.
service_runs() { [[ -e /etc/systemd/system/multi-user.target.wants/$1.service ]] && service_stamped "$@"; }

# enable_unit UNIT TARGET. A reload keeps systemd busy for long, and a new unit needs none.
enable_unit() {
  local wants=/etc/systemd/system/$2.wants state
  [[ -d $wants ]] || mkdir -p "$wants" || return
  ln -sfn "/etc/systemd/system/$1" "$wants/$1" || return
  state=$(systemctl show --property=LoadState,NeedDaemonReload,FragmentPath,ActiveState "$1")
  if [[ $state != *=loaded* || $state == *Reload=yes* || $state != *Path=/etc/* ]]; then
    systemctl daemon-reload || return
  fi
  [[ $state != *ActiveState=failed* ]] || systemctl reset-failed "$1"
}

service_failed() {
  echo "$1 did not start. Its last lines:" >&2
  journalctl --unit "$1.service" --lines 15 --output cat --no-pager >&2
  exit 1
}

# Ends the script if the service has died, since waiting on would not help.
service_ready() {
  local name=$1
  shift
  "$@" && return
  case $(systemctl show --property=SubState "$name.service") in
    *=auto-restart* | *=failed | *=dead) service_failed "$name" ;;
  esac
  return 1
}

# start_service NAME STAMP [COMMAND...]: returns once it runs with the stamp and the command succeeds.
start_service() {
  local name=$1 stamp=$2
  shift 2
  enable_unit "$name.service" multi-user.target && systemctl restart "$name.service" &&
    await 90 service_ready "$name" service_runs "$name" "$stamp" &&
    await 90 service_ready "$name" "${@:-true}" && return
  service_failed "$name"
}

# program_is PATH VERSION. To ask a program of 100 MB for its version takes long, so the version is
# noted beside its inode, size and time, which no other file has.
program_is() {
  local note=/var/lib/slipway/programs/${1##*/}
  [[ -x $1 && -f $note ]] && file_is "$note" 0644 "$2 $(stat -c '%i %s %Y' -- "$1")"
}

# program_was PATH VERSION: we installed that version, which others may have replaced since.
program_was() {
  local version note=/var/lib/slipway/programs/${1##*/}
  [[ -x $1 && -f $note ]] && read -r -d ' ' version <"$note" && [[ $version == "$2" ]]
}

# install_program FILE PATH VERSION: moves it there, which is safe while the old one runs.
install_program() {
  local draft=${2%/*}/.${2##*/}.new
  [[ -d ${2%/*} ]] || mkdir -p -- "${2%/*}" || return
  mv -fT -- "$1" "$draft" && chmod 0755 -- "$draft" || return
  # A moved file keeps its SELinux label, under which systemd would refuse to run it.
  if [[ -e /sys/fs/selinux/enforce ]] && have restorecon; then
    mv -fT -- "$draft" "$2" && restorecon -F "$2" || return
  else
    mv -fT -- "$draft" "$2" || return
  fi
  write_file "/var/lib/slipway/programs/${2##*/}" 0644 "$3 $(stat -c '%i %s %Y' -- "$2")"
}

# unpack_programs ARCHIVE FOLDER VERSION MEMBER...: installs these members, and deletes the archive.
unpack_programs() {
  local archive=$1 folder=$2 version=$3 work=$1.unpacked member
  shift 3
  mkdir -p -- "$work" && tar -xzf "$archive" -C "$work" --no-same-owner "$@" || return
  for member; do
    install_program "$work/$member" "$folder/${member##*/}" "$version" || return
  done
  rm -rf -- "$work" "$archive"
}

# install_packages NAME...: from the host's own repositories.
install_packages() {
  if have apt-get; then
    # One broken repository must not stop us, if the others have the packages.
    apt-get -qq update || true
    DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 \
      --no-install-recommends install -- "$@"
  elif have dnf; then
    dnf -q -y install -- "$@"
  else
    yum -q -y install -- "$@"
  fi || fail "could not install $* from this host's package repositories"
}

selinux_enforces() { file_is /sys/fs/selinux/enforce 0644 1; }
