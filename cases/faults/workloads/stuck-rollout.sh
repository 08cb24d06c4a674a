# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n stuck-rollout rollout status deployment/web >/dev/null
kubectl -n stuck-rollout set image deployment/web main=10.77.0.1:5000/busybox:next >/dev/null
