#!/bin/sh
# Runs the Slipway of this package or bundle: on the Java beside it if that suits this machine, else
# on the machine's own, which must be release 25 or newer.
set -eu

root=$(dirname "$(readlink -f "$0")")
if [ ! -r "$root/program/start.sh" ]; then
  echo "$0 needs the folder 'program' beside it. To put it on the PATH, link to it; do not copy it." >&2
  exit 1
fi
# shellcheck source-path=SCRIPTDIR source=start.sh
. "$root/program/start.sh"

java=$root/program/java/bin/java
if ! "$java" -fullversion >/dev/null 2>&1; then
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  case $("$java" -fullversion 2>&1) in
    *'version "2'[5-9]* | *'version "'[3-9][0-9]*) ;;
    *) fail "$root has no Java that runs on this machine. Install Java 25, or set JAVA_HOME." ;;
  esac
fi

start_slipway "$root/slipway" "$root/program" "$java" "$@"
