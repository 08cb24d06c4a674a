# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n ibis rollout status deployment/ingress --timeout=300s >/dev/null
kubectl -n ibis set env deployment/ingress LOG_LEVEL=debug >/dev/null
