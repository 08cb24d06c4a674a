# shellcheck shell=bash disable=SC2154
# Calls to AWS as the instance's role. This goes into user data, so it is short and needs only
# bash, coreutils and curl. It signs by itself: curl cannot before 7.75, and signs an upload
# wrongly in the releases that common images have.
# Given: $REGION, $DOMAIN, $BUCKET, $BUCKET_REGION, $STATUS, $BOOT, $PROXY and $DIRECT.

# metadata PATH
metadata() {
  local token base=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
  local get=(curl -q --fail --silent --show-error --noproxy '*' --max-time 10)
  token=$("${get[@]}" -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "${base%/}/latest/api/token") &&
    "${get[@]}" --config - "${base%/}/latest/meta-data/$1" <<<"header = \"X-aws-ec2-metadata-token: $token\""
}

sha256() { sha256sum | cut -c-64; }

hex() { od -An -v -tx1 | tr -d ' \n'; }

# hmac HEX_KEY TEXT
hmac() {
  local key=$1 inner='' outer='' digest i
  ((${#key} <= 128)) || key=$(unhex "$key" | sha256)
  for ((i = 0; i < 128; i += 2)); do
    printf -v inner %s%02x "$inner" $((16#0${key:i:2} ^ 0x36))
    printf -v outer %s%02x "$outer" $((16#0${key:i:2} ^ 0x5c))
  done
  digest=$({ unhex "$inner" && printf %s "$2"; } | sha256)
  unhex "$outer$digest" | sha256
}

unhex() {
  local i
  for ((i = 0; i < ${#1}; i += 2)); do printf %b "\\x${1:i:2}"; done
}

# escape TEXT [SPARED]: as in a URL.
escape() {
  local LC_ALL=C i
  for ((i = 0; i < ${#1}; i++)); do
    case ${1:i:1} in
      [A-Za-z0-9._~-] | "${2:-}") printf %s "${1:i:1}" ;;
      *) printf %%%02X "'${1:i:1}" ;;
    esac
  done
}

# json_value JSON NAME, xml_value XML NAME: the first, if it is plain text.
json_value() { [[ $1 =~ \"$2\"\ *:\ *\"([^\"]*) ]] && printf %s "${BASH_REMATCH[1]}"; }
xml_value() { [[ $1 =~ \<$2\>([^<]+) ]] && printf %s "${BASH_REMATCH[1]}"; }

# signature SECRET TIME SCOPE CANONICAL_REQUEST
signature() {
  local key part
  key=$(printf AWS4%s "$1" | hex)
  for part in ${3//\// }; do key=$(hmac "$key" "$part"); done
  hmac "$key" "AWS4-HMAC-SHA256"$'\n'"$2"$'\n'"$3"$'\n'"$(printf %s "$4" | sha256)"
}

# aws_call SERVICE REGION METHOD PATH QUERY BODY_FILE [CURL_OPTION...]: prints the answer.
# For a service that speaks JSON, $target names the operation.
aws_call() (
  set +e
  base=${AWS_ENDPOINT_URL:-https://$1.$2.$DOMAIN} names='host;x-amz-content-sha256;x-amz-date;x-amz-security-token'
  role=$(metadata iam/security-credentials/) && login=$(metadata "iam/security-credentials/$role") || exit
  base=${base%/} now=$(date -u +%Y%m%dT%H%M%SZ) digest=$(sha256 <"$6")
  scope=${now:0:8}/$2/$1/aws4_request
  headers=("host:${base#*://}" "x-amz-content-sha256:$digest" "x-amz-date:$now"
    "x-amz-security-token:$(json_value "$login" Token)")
  [[ -z ${target:-} ]] || { headers+=("x-amz-target:$target") && names+=';x-amz-target'; }
  signed=$(signature "$(json_value "$login" SecretAccessKey)" "$now" "$scope" \
    "$(printf '%s\n' "$3" "$4" "$5" "${headers[@]}" '' "$names" "$digest")")
  headers+=("authorization:AWS4-HMAC-SHA256 Credential=$(json_value "$login" AccessKeyId)/$scope, SignedHeaders=$names, Signature=$signed")
  answer=$(mktemp) || exit
  trap 'rm -f "$answer"' EXIT
  code=$(printf 'header = "%s"\n' "${headers[@]/:/: }" | curl -q --config - --silent --show-error \
    --proxy "$PROXY" --noproxy "$DIRECT" --connect-timeout 5 --speed-limit 1 --speed-time 30 --retry 2 \
    --request "$3" "${@:7}" --output "$answer" --write-out '%{http_code}' "$base$4${5:+?$5}") || exit
  [[ $code != 2* ]] || { cat "$answer"; exit; }
  said=$(<"$answer")
  echo "$1 answered $3 $4 with $code $(xml_value "$said" Code): $(xml_value "$said" Message)" >&2
  exit 1
)

# s3 METHOD KEY BODY_FILE [CURL_OPTION...]
s3() { aws_call s3 "$BUCKET_REGION" "$1" "/$BUCKET/$(escape "$2" /)" '' "${@:3}"; }

store_get() { s3 GET "$1" /dev/null; }

# store_put KEY FILE
store_put() { s3 PUT "$1" "$2" --upload-file "$2" >/dev/null; }

# report STATE STEP DESCRIPTION [DETAIL]: tells the store how the boot goes.
report() {
  local id
  id=$(metadata instance-id) || return
  printf 'version 1\nboot %s\nstate %s\nstep %s\ndoing %s\n\n%s\n' "$BOOT" "$1" "$2" "${3//$'\n'/ }" "${4:-}" >/run/slipway/report &&
    store_put "$STATUS$id" /run/slipway/report
}

# report_failure STEP DESCRIPTION DETAIL: the first two in a row are taken for bad luck.
report_failure() {
  local count=0 state=retrying
  [[ ! -f /run/slipway/failures-$1 ]] || count=$(<"/run/slipway/failures-$1")
  echo $((count + 1)) >"/run/slipway/failures-$1"
  ((count < 2)) || state=failed
  report $state "$@"
  ((count < 10)) || sleep 30
}
