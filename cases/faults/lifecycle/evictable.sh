# shellcheck shell=bash
if [[ $1 == mend ]]; then
  kubectl -n evictable patch configmap kept --type=merge -p '{"metadata":{"finalizers":null}}' >/dev/null || true
  exit 0
fi
