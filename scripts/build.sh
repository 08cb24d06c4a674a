# shellcheck shell=bash
# Builds the checkout in $root, for ./slipway and ./package.
#
# Each build is a program folder .build/KEY, where KEY is a checksum of the sources. Its jars never
# change, so neither a rebuild nor ./verify disturbs a hub that runs from them.

# shellcheck source=scripts/toolchain.sh
source "${root:?}/scripts/toolchain.sh"
builds=$root/.build
jdk=$(require_jdk)

# The JDK and this folder's path count too, since a build holds for one of each.
source_key() {
  (cd "$root" && echo "$root" && find "$jdk/release" .mvn pom.xml ./*/pom.xml ./*/src/main -type f -exec cksum {} +) |
    LC_ALL=C sort | cksum | tr -c '0-9\n' -
}

# Locks descriptor 9. The kernel frees such a lock however its holder ends.
lock() {
  if command -v flock >/dev/null; then
    flock 9
  else
    perl -e 'flock(STDOUT, 2) or die "cannot lock: $!\n"' >&9
  fi
}

compile() {
  local log=$builds/build.log
  local maven=(mvn --batch-mode --no-transfer-progress -Plauncher --projects cli --also-make package)
  require_maven
  echo "Building Slipway from its sources..."
  rm -rf "$builds/maven"
  if ! (cd "$root" && JAVA_HOME=$jdk "${maven[@]}") >"$log" 2>&1; then
    tail -n 40 "$log"
    fail "The build failed. Its whole log is $log"
  fi
}

# make_start_cache PROGRAM JAVA: watches some usual commands, and keeps the classes that they load.
make_start_cache() {
  local program=$1 work=$1/training jars java
  jars=("$program"/lib/*.jar)
  # shellcheck disable=SC2206 # the flags are words
  java=("$2" $SLIPWAY_JAVA_FLAGS -XX:AOTConfiguration="$work/classes"
    -cp "$(IFS=: && echo "${jars[*]}")")
  mkdir "$work" && touch "${jars[0]}" && touch -r "${jars[0]}" "${jars[@]}" &&
    "${java[@]}" -XX:AOTMode=record dev.slipway.cli.Training "$work" "$root"/cases/*.yaml "$root"/examples/fleet* &&
    "${java[@]}" -XX:AOTMode=create -XX:AOTCache="$work/start.aot" &&
    printf '%s\n' "$(time_of "${jars[0]}") $(cksum <"$work/start.aot" | tr ' ' -)" "${jars[@]##*/}" >"$program/start.jars" &&
    mv "$work/start.aot" "$program/"
  rm -rf "$work"
  [[ -f $program/start.aot ]]
}

# Deletes the builds that no process runs from, and that none has started from for an hour.
prune() {
  local processes old
  processes=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "$builds"/[0-9]*; do
    if [[ $old != "$1" && $processes != *"/.build/${old##*/}/"* && -z $(find "$old" -name used -mmin -60) ]]; then
      rm -rf "$old"
    fi
  done
}

build() {
  local key made=$builds/maven/program
  lock
  # Another run may have built it meanwhile, and the sources may change while Maven reads them.
  while key=$(source_key) && [[ ! -d $builds/$key/lib ]]; do
    compile
    if [[ $(source_key) == "$key" ]]; then
      make_start_cache "$made" "$jdk/bin/java" >>"$builds/build.log" 2>&1 || true
      rm -rf "${builds:?}/$key"
      mv "$made" "$builds/$key"
      prune "$builds/$key"
    fi
  done
  rm -rf "$builds/maven"
}

# Sets $current to the build of the sources as they are.
require_build() {
  while current=$builds/$(source_key) && [[ ! -d $current/lib ]]; do
    mkdir -p "$builds" 2>/dev/null || true
    [[ -w $builds ]] || fail "Slipway builds itself in $builds, and cannot write there."
    build 9>"$builds/lock" </dev/null >&2
  done
  [[ -d $current/lib ]] || fail "Slipway cannot read its sources in $root."
  { true >"$current/used"; } 2>/dev/null || true
}
