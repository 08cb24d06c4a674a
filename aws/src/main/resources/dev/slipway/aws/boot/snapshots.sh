# shellcheck shell=bash disable=SC2154
# etcd's snapshots in the store, named by their time. Given: etcd.sh and $RETENTION_DAYS.

stamp_of() { date -u -d "@$1" +%Y-%m-%dT%H%M%SZ; }

# expired NOW: reads names in order, and prints those to delete. All stay for a day, the first of
# each hour for a week, and the first of each day for as long as the file asks.
expired() {
  local LC_ALL=C name previous='' day week oldest
  day=$(stamp_of $(($1 - 86400))) week=$(stamp_of $(($1 - 7 * 86400)))
  oldest=$(stamp_of $(($1 - (RETENTION_DAYS > 1 ? RETENTION_DAYS : 1) * 86400)))
  while read -r name _; do
    [[ $name =~ ^[0-9-]{10}T[0-9]{6}Z\.db\.gz$ ]] || continue
    if [[ $name < $oldest || ($name < $week && ${name:0:10} == "${previous:0:10}") ||
      ($name < $day && ${name:0:13} == "${previous:0:13}") ]]; then
      echo "$name"
    else
      previous=$name
    fi
  done
}

is_leader() {
  local status
  status=$(etcd_at 127.0.0.1 endpoint status --write-out fields) || exit
  [[ $status =~ \"MemberID\"\ :\ ([0-9]+) && $status == *"\"Leader\" : ${BASH_REMATCH[1]}"$'\n'* ]]
}

# Old ones go only once a new one is stored.
take_snapshot() {
  local file=/var/lib/slipway/snapshot.db now listed name
  [[ -e $serves ]] && is_leader || return 0
  now=$(date +%s)
  umask 077
  trap 'rm -f /var/lib/slipway/snapshot.db*' EXIT
  etcd_at 127.0.0.1 snapshot save $file
  gzip --force --fast $file
  store_put "$SNAPSHOTS$(stamp_of "$now").db.gz" $file.gz
  listed=$(store_list "$SNAPSHOTS")
  for name in $(expired "$now" <<<"$listed"); do store_delete "$SNAPSHOTS$name"; done
}
