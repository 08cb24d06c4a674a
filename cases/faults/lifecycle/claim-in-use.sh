# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n claim-in-use rollout status --timeout=120s deployment/writer >/dev/null
kubectl -n claim-in-use delete pvc data --wait=false >/dev/null
kubectl -n claim-in-use scale deployment/writer --replicas=2 >/dev/null
