# shellcheck shell=sh
# How Slipway is started, be it from a checkout, a package or a bundle. Each has a program folder:
#
#   lib/        the jars
#   start.aot   the JVM's cache of loaded and linked classes. Slipway runs without it too
#   start.jars  what that cache holds for: the jars' time and a key, then their names in order

# Commands are short, so they skip the optimising compiler.
# The JVM's own log would go to standard output, and its first heap would be a share of the machine's
# memory. Cached adapters are machine code, which crashes a CPU unlike the one that made the cache.
SLIPWAY_JAVA_FLAGS='-XX:+UseSerialGC -Xms96m -XX:-UsePerfData -Xlog:disable --enable-native-access=ALL-UNNAMED
  -XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching'

# Prints each argument as a line on standard error, and exits.
fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Prints when a file was last changed, as `touch -t` takes it.
time_of() {
  date -u -r "$1" +%Y%m%d%H%M.%S
}

# copy_jars FROM TO TIME. The copy appears whole or not at all.
copy_jars() (
  umask 077
  mkdir -p "$2" && draft=$(mktemp -d "$2/draft.XXXXXX") || return
  mkdir "$draft/lib" && cp "$1"/*.jar "$draft/lib" && TZ=UTC0 touch -t "$3" "$draft"/lib/*.jar &&
    mv "$draft/lib" "$2"
  rm -rf "$draft"
  [ -d "$2/lib" ]
)

# Prints the class path of a program folder that has a cache.
#
# The JVM takes the cache at any path, but only if each jar has the time that it had. tar keeps that.
# Where it was lost, as by `cp -r`, the jars are run from a copy in the user's cache folder, since the
# program folder may be read-only. If there can be no copy either, the start is only slower.
cached_class_path() {
  lib=$1/lib
  {
    read -r jars_time key
    read -r jar
    if [ "$(time_of "$lib/$jar")" != "$jars_time" ]; then
      case ${XDG_CACHE_HOME:-}:$(uname) in
        /*) copy=$XDG_CACHE_HOME ;;
        *:Darwin) copy=${HOME:+$HOME/Library/Caches} ;;
        *) copy=${HOME:+$HOME/.cache} ;;
      esac
      copy=${copy:+$copy/slipway/jars/$key}
      case $copy in
        '' | *:*) ;;
        *) if [ -d "$copy/lib" ] || copy_jars "$lib" "$copy" "$jars_time" 2>/dev/null; then lib=$copy/lib; fi ;;
      esac
    fi
    printf %s "$lib/$jar"
    while read -r jar; do
      printf :%s "$lib/$jar"
    done
  } <"$1/start.jars"
}

# start_slipway LAUNCHER PROGRAM JAVA ARGUMENT...
start_slipway() {
  launcher=$1 program=$2 java=$3
  shift 3
  case $program in *:*) fail "Java cannot run from $program, since that path has a colon. Move Slipway elsewhere." ;; esac

  # Through a link named after the program of KubeKey, kOps or Karmada, it takes that one's commands.
  case ${0##*/} in kk | kops | karmadactl | kubectl-karmada) set -- "${0##*/}" "$@" ;; esac

  # In the C locale, Java would turn all but ASCII in arguments and paths into question marks.
  case $(locale charmap 2>/dev/null) in ANSI_X3.4-1968 | '') export LC_ALL=C.UTF-8 ;; esac

  columns=0
  if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ] && size=$(stty size <&2 2>/dev/null); then
    columns=${size#* }
  fi

  set -- -Dslipway.columns="$columns" -Dslipway.launcher="$launcher" dev.slipway.cli.Main "$@"
  if [ -f "$program/start.aot" ]; then
    set -- -XX:AOTCache="$program/start.aot" -cp "$(cached_class_path "$program")" "$@"
  else
    set -- -cp "$program/lib/*" "$@"
  fi
  # shellcheck disable=SC2086 # the flags are words
  exec "$java" $SLIPWAY_JAVA_FLAGS "$@"
}
