# shellcheck shell=bash
# One HTTP request. Prints this machine's architecture, and then the headers and body of the answer.
# The arguments are curl's configuration, more CAs to trust, and a client's certificate with its
# key. They reach no command line, and no disk.
set +eu
export LC_ALL=C
unset {http,https,all,no}_proxy {HTTP,HTTPS,ALL,NO}_PROXY
options=()

if [[ -n $2$3 ]]; then
  folder=$(mktemp -d /dev/shm/slipway.XXXXXXXX) || exit
  trap 'rm -rf -- "$folder"' EXIT
fi
if [[ -n $2 ]]; then
  {
    cat /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt 2>/dev/null
    printf '\n%s\n' "$2"
  } >"$folder/authorities.pem"
  options+=(--cacert "$folder/authorities.pem")
fi
if [[ -n $3 ]]; then
  printf '%s\n' "$3" >"$folder/client.pem"
  options+=(--cert "$folder/client.pem")
fi

echo "$HOSTTYPE"
printf '%s\n' "$1" | curl --disable --config - --silent --show-error --include --globoff \
  --location --max-redirs 5 --proto '=http,https' --max-filesize 4194304 \
  --connect-timeout 10 --max-time 30 "${options[@]}"
