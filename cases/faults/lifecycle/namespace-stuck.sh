# shellcheck shell=bash
if [[ $1 == mend ]]; then
  kubectl -n namespace-stuck patch configmap state --type=merge -p '{"metadata":{"finalizers":null}}' >/dev/null || true
  exit 0
fi
kubectl delete namespace namespace-stuck --wait=false >/dev/null
