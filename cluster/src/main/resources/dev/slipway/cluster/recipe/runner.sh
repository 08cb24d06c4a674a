# shellcheck shell=bash
# How items are run, over SSH and in a boot script alike.

export SLIPWAY_STAGE=/var/lib/slipway/stage

# Runs a function as items expect. Call it as a statement: in a condition, bash suspends `set -e`.
strictly() (
  set -euo pipefail
  "$@"
)

digest_of() {
  local line
  # OpenSSL uses the processor's SHA instructions, and is several times faster.
  if have openssl; then line=$(openssl dgst -sha256 -r "$1"); else line=$(sha256sum "$1"); fi
  echo "${line%% *}"
}

# stage NAME SHA256 URL: downloads a file for an action. The URL may hold a password.
stage() {
  local draft=$SLIPWAY_STAGE/.$1.$$ found
  [[ -d $SLIPWAY_STAGE ]] || mkdir -p "$SLIPWAY_STAGE" || exit
  if ! curl --fail --silent --show-error --location --connect-timeout 5 --speed-limit 1000 --speed-time 30 \
    --output "$draft" --config - <<<"url = \"$3\""; then
    rm -f "$draft"
    fail "Could not download $1."
  fi
  found=$(digest_of "$draft")
  if [[ $found != "$2" ]]; then
    rm -f "$draft"
    fail "$1 has the SHA-256 $found, but $2 is published."
  fi
  mv -fT "$draft" "$SLIPWAY_STAGE/$1" || exit
}

# converge ID: runs the function `action` unless `probe` succeeds, and insists that it then does.
# The lock holds off a new run while the script of a killed one is still at work.
converge() {
  exec 9>"/run/slipway-$1.lock" && flock 9 || exit
  strictly probe &>/dev/null 9>&-
  # shellcheck disable=SC2181
  if (($? != 0)); then
    strictly action 9>&-
    (($? == 0)) || exit 1
    strictly probe 9>&-
    (($? == 0)) || fail "The step ran, but what it should bring about is still not so."
  fi
  exec 9>&-
}
