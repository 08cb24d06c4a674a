# shellcheck shell=bash
[[ $1 == break ]] || exit 0
kubectl -n paused-change rollout status deployment/web >/dev/null
kubectl -n paused-change rollout pause deployment/web >/dev/null
kubectl -n paused-change set env deployment/web RELEASE=2 >/dev/null
