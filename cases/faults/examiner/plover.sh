# shellcheck shell=bash
if [[ $1 == break ]]; then
  kubectl -n plover delete pvc scratch --wait=false >/dev/null
else
  kubectl -n plover patch pvc scratch --type=merge -p '{"metadata":{"finalizers":null}}' >/dev/null || true
fi
