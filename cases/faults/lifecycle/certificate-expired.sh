# shellcheck shell=bash
[[ $1 == break ]] || exit 0
dir=$(mktemp -d)
trap 'rm -r "$dir"' EXIT
cd "$dir" || exit
touch index
printf '%s\n' '[ca]' default_ca=own '[own]' database=index new_certs_dir=. rand_serial=yes serial=serial policy=any '[any]' commonName=supplied >ca.cnf
openssl req -new -newkey rsa:2048 -nodes -subj /CN=api -keyout key -out request 2>/dev/null
openssl ca -batch -notext -config ca.cnf -selfsign -md sha256 -keyfile key -in request -out certificate \
  -startdate 20190101000000Z -enddate 20200101000000Z 2>/dev/null
kubectl -n certificate-expired create secret tls api-tls --cert certificate --key key >/dev/null
