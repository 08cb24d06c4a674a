# shellcheck shell=bash disable=SC2154
# The kubelet's credential provider for ECR: a request on standard input, a login on standard output.

provide_login() {
  local request version image answer login
  request=$(cat)
  version=$(json_value "$request" apiVersion) && image=$(json_value "$request" image) || return
  [[ $image =~ ^([0-9]{12}\.dkr\.ecr(-fips)?\.([a-z0-9-]+)\.amazonaws\.com(\.cn)?)/ ]] || return
  local registry=${BASH_REMATCH[1]} region=${BASH_REMATCH[3]}
  request=$(mktemp) && printf '{}' >"$request" || return
  answer=$(target=AmazonEC2ContainerRegistry_V20150921.GetAuthorizationToken aws_call ecr "$region" POST / '' "$request" \
    --data-binary "@$request" --header 'Content-Type: application/x-amz-json-1.1')
  rm "$request"
  login=$(json_value "$answer" authorizationToken) && login=$(base64 -d <<<"${login//\\/}") || return
  printf '{"apiVersion": "%s", "kind": "CredentialProviderResponse", "cacheKeyType": "Registry",
    "auth": {"%s": {"username": "%s", "password": "%s"}}}\n' "$version" "$registry" "${login%%:*}" "${login#*:}"
}
