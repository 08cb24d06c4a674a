# shellcheck shell=bash disable=SC2154
# Runs a boot file's steps, and tells the store. After a failure, systemd starts the file again.

log=/run/slipway/step.log
reason=/run/slipway/waits

# Once a step has failed, the report says so until it has passed.
announce() {
  echo "$doing"
  [[ -n $waited ]] || compgen -G '/run/slipway/failures-*' >/dev/null || report working "$id" "$doing" || true
}

# wait_for SECONDS LINE...: ends the action, to be run again. After that long, it counts as failed.
wait_for() {
  printf '%s\n' "$@" >$reason
  exit 1
}

# run_step ID DESCRIPTION: runs the function `step`. Call it as a statement.
run_step() {
  local id=$1 doing=$2 began=$SECONDS waited='' status patience state lines
  while true; do
    rm -f $reason
    (step) >$log 2>&1
    status=$?
    [[ -f $reason ]] || break
    patience=$(head -n 1 $reason) lines=$(tail -n +2 $reason) state=waiting
    ((SECONDS - began < patience)) || state=failed
    if [[ $waited != "$state $lines" ]]; then
      echo "$doing: $lines"
      ! report $state "$id" "$doing" "$lines" || waited="$state $lines"
    fi
    sleep 3
  done
  cat $log
  if ((status != 0)); then
    report_failure "$id" "$doing" "$(grep -vxF -- "$doing" $log | tail -n 15 | cut -c-400)"
    exit 1
  fi
  rm -f "/run/slipway/failures-$id"
}

# fetch NAME URL CHECKSUM_URL: stages a download, checked against what its maker publishes.
fetch() (
  [[ -z $PROXY ]] || export https_proxy=$PROXY http_proxy=$PROXY no_proxy=$DIRECT
  published=$(curl -q --fail --silent --show-error --location --connect-timeout 5 --max-time 60 \
    --config - <<<"url = \"$3\"") || fail "Could not download the checksum of $1."
  while read -r digest name; do
    name=${name#\*}
    if [[ $digest =~ ^[0-9a-fA-F]{64}$ && (-z $name || ${name##*/} == "$1") ]]; then
      stage "$1" "${digest,,}" "$2"
      exit
    fi
  done <<<"${published//$'\r'/}"
  fail "No SHA-256 is published for $1."
)

# Workers try the API servers in the order of their hosts file, so each begins with another.
# shellcheck disable=SC2034
spread_over_members() {
  local i addresses=() name
  for ((i = 1; i <= $1; i++)); do name=MEMBER_$i && addresses+=("${!name}"); done
  for ((i = 1; i <= $1; i++)); do printf -v "MEMBER_$i" %s "${addresses[(i + 16#${NODE_NAME: -4}) % $1]}"; done
}

# file_from_base64 PATH MODE TEXT
file_from_base64() {
  local draft=${1%/*}/.${1##*/}.new
  mkdir -p -- "${1%/*}/" && (umask 077 && printf %s "$3" | base64 -d >"$draft") &&
    chmod "$2" -- "$draft" && mv -fT -- "$draft" "$1"
}

finish() {
  report up '' 'Booted' || exit
  echo "$NODE_NAME is up."
}
