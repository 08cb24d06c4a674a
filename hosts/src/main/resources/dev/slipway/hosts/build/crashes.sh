# shellcheck shell=bash
# Prints "== PROGRAM" and its last lines, for each program of the node that has ended and not come back.

for unit in containerd kubelet etcd; do
  [[ $(systemctl show --property=SubState "$unit.service") =~ auto-restart|failed ]] || continue
  echo "== $unit"
  # Only the last attempt counts: an earlier one may have had other settings.
  journalctl --output cat --no-pager --lines 400 \
    "_SYSTEMD_INVOCATION_ID=$(systemctl show --value --property=InvocationID "$unit.service")" | cut -c 1-500 | grep -vE '^\s|^$' | tail -n 6
done

for program in etcd kube-apiserver kube-controller-manager kube-scheduler; do
  manifest=/etc/kubernetes/manifests/$program.yaml
  [[ -f $manifest ]] || continue
  newest=$manifest
  for log in /var/log/pods/kube-system_"$program"-*/"$program"/*.log; do
    [[ ! $log -nt $newest ]] || newest=$log
  done
  [[ $newest != "$manifest" ]] || continue
  ! pgrep --exact "${program:0:15}" >/dev/null || continue
  echo "== $program"
  cut -d ' ' -f 4- "$newest" | cut -c 1-500 | grep -vE '^\s|^$' | tail -n 6
done
true
