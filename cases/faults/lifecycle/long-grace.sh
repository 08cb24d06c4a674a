# shellcheck shell=bash
if [[ $1 == mend ]]; then
  kubectl -n long-grace scale statefulset/db --replicas=0 >/dev/null || true
  # A kubelet that has begun to stop a pod does not heed a shorter grace period.
  kubectl -n long-grace delete pod db-0 --grace-period=0 --force --ignore-not-found >/dev/null
  exit 0
fi
kubectl -n long-grace rollout status --timeout=120s statefulset/db >/dev/null
kubectl -n long-grace delete pod db-0 --wait=false >/dev/null
