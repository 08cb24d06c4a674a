# shellcheck shell=bash
[[ $1 == break ]] || exit 0
# A pod may have slipped in before the API server knew of the webhook.
kubectl -n heron delete pods --all --wait=false >/dev/null
