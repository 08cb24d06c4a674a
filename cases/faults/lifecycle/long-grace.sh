# shellcheck shell=bash
if [[ $1 == mend ]]; then
  kubectl -n long-grace scale statefulset/db --replicas=0 >/dev/null || true
  kubectl -n long-grace delete pod db-0 --grace-period=1 --wait=false --ignore-not-found >/dev/null
  # A kubelet waits for a hook that has begun, even after the grace period is cut.
  kubectl -n long-grace exec db-0 -- sh -c "kill \$(pidof sleep)" || true
  exit 0
fi
kubectl -n long-grace rollout status --timeout=120s statefulset/db >/dev/null
kubectl -n long-grace delete pod db-0 --wait=false >/dev/null
