# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n quota-surge rollout status --timeout=120s deployment/web >/dev/null
kubectl -n quota-surge set env deployment/web VERSION=2 >/dev/null
