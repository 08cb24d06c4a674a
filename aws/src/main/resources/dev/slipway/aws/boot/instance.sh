# shellcheck shell=bash disable=SC2154,SC2034
# What the boot and the services that it leaves behind have in common.

# shellcheck source=/dev/null
. /etc/slipway/instance.sh

# Sets the values that the recipe binds late. They are kept, so that a reboot needs no service.
know_thyself() {
  local file=/var/lib/slipway/identity id address zone
  if [[ ! -s $file ]]; then
    id=$(metadata instance-id) && address=$(metadata local-ipv4) && zone=$(metadata placement/availability-zone) &&
      write_file $file 0644 "$id $address $zone"$'\n' || exit
  fi
  read -r NODE_NAME NODE_IP ZONE <$file
  export NODE_NAME NODE_IP NODE_IP6=''
}

# ec2 ACTION NAME=VALUE...
ec2() (
  form=$(mktemp) || exit
  trap 'rm -f "$form"' EXIT
  printf 'Action=%s&Version=2016-11-15' "$1" >"$form"
  for pair in "${@:2}"; do printf '&%s=%s' "${pair%%=*}" "$(escape "${pair#*=}")" >>"$form"; done
  aws_call ec2 "$REGION" POST / '' "$form" --data-binary "@$form"
)

# store_list PREFIX: a line for each object, with the rest of its key and the time of its writing.
# Only a list tells what is absent from what is forbidden.
store_list() {
  local after='' page entry key more=true
  while [[ $more == true ]]; do
    page=$(aws_call s3 "$BUCKET_REGION" GET "/$BUCKET" \
      "list-type=2&prefix=$(escape "$1")${after:+&start-after=$(escape "$after")}" /dev/null) || return
    more=$(xml_value "$page" IsTruncated) || return
    page=${page//$'\n'/}
    while read -r entry; do
      key=$(xml_value "$entry" Key) || continue
      after=$1${key##*/}
      echo "${key##*/} $(xml_value "$entry" LastModified)"
    done <<<"${page//<Contents>/$'\n'}"
  done
}

# store_write KEY TEXT
store_write() (
  file=$(mktemp) || exit
  trap 'rm -f "$file"' EXIT
  printf %s "$2" >"$file" && store_put "$1" "$file"
)

store_delete() { s3 DELETE "$1" /dev/null >/dev/null; }

# field TEXT NAME: the rest of the line that begins with the name, in one of our own records.
field() {
  [[ $1 == 'version 1'$'\n'* ]] || fail "This node cannot read a record of the store: a newer Slipway wrote it, or it is damaged."
  [[ $1 =~ $'\n'$2\ ([^$'\n']*) ]] && printf %s "${BASH_REMATCH[1]}"
}
