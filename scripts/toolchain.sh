# shellcheck shell=bash
# Finds the JDK and Maven, for ./slipway, ./package, ./verify and .ci/run. Works in bash 3.2, which macOS has.

JAVA_RELEASE=25

LAUNCHERS=${BASH_SOURCE[0]%scripts/toolchain.sh}cli/src/main/resources/dev/slipway/cli/launcher
# shellcheck source=cli/src/main/resources/dev/slipway/cli/launcher/start.sh
source "$LAUNCHERS/start.sh"

# Sets $release to the major version of the JDK in a folder, or to 0. It starts no process.
read_release() {
  local line
  release=0
  [[ -x $1/bin/javac && -r $1/release ]] || return 0
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      release=${BASH_REMATCH[1]}
    fi
  done <"$1/release"
}

# Prints the folder of the JDK whose compiler is on the PATH.
jdk_on_path() {
  local javac target
  javac=$(command -v javac) || return 0
  while [[ -L $javac ]]; do
    target=$(readlink "$javac")
    [[ $target == /* ]] || target=${javac%/*}/$target
    javac=$target
  done
  echo "${javac%/bin/javac}"
}

# Prints the folder of a JDK 25, or else of a newer one. Fails if there is neither.
find_jdk() {
  local jdk release newer='' home=${HOME:-}
  for jdk in \
    "${JAVA_HOME:-}" "$(jdk_on_path)" \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    {,"$home"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /home/linuxbrew/.linuxbrew/opt/openjdk*/libexec \
    "${SDKMAN_DIR:-$home/.sdkman}"/candidates/java/* "$home"/.jdks/* \
    "$home"/{.asdf,.local/share/mise}/installs/java/* \
    "${CONDA_PREFIX:-}"/lib/jvm \
    {"${MAMBA_ROOT_PREFIX:-}","$home"/{.conda,micromamba,miniforge3,miniconda3,anaconda3}}/{,envs/*/}lib/jvm; do
    read_release "$jdk"
    if [[ $release -eq $JAVA_RELEASE ]]; then
      echo "$jdk"
      return
    elif [[ $release -gt $JAVA_RELEASE && -z $newer ]]; then
      newer=$jdk
    fi
  done
  [[ -n $newer ]] && echo "$newer"
}

require_jdk() {
  find_jdk || fail \
    "Slipway needs a JDK $JAVA_RELEASE, and found none. Install one, or set JAVA_HOME to one:" \
    "  Debian 13, Ubuntu   sudo apt install openjdk-$JAVA_RELEASE-jdk-headless" \
    "  Fedora              sudo dnf install java-$JAVA_RELEASE-openjdk-devel" \
    "  macOS               brew install openjdk@$JAVA_RELEASE" \
    "  anywhere, no root   micromamba create -n jdk -c conda-forge openjdk=$JAVA_RELEASE"
}

require_maven() {
  command -v mvn >/dev/null || fail \
    "Slipway is built with Maven, and there is no mvn on the PATH. Install it:" \
    "  Debian, Ubuntu   sudo apt install maven" \
    "  Fedora           sudo dnf install maven" \
    "  macOS            brew install maven"
}
