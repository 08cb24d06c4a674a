# shellcheck shell=bash
if [[ $1 == break ]]; then
  kubectl -n deadlock rollout status deployment/api --timeout=5m
  kubectl -n deadlock rollout restart deployment/api
fi
