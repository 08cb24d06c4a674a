# shellcheck shell=bash
if [[ $1 == mend ]]; then
  kubectl -n finalizer-idle patch configmap plan --type=merge -p '{"metadata":{"finalizers":null}}' >/dev/null || true
  exit 0
fi
kubectl -n finalizer-idle delete configmap plan --wait=false >/dev/null
