# shellcheck shell=bash disable=SC2154
# Decides what a member does with its volume: found the cluster, resume, rejoin, or restore.
# Given: attach.sh, $MEMBER_NAME, $INITIAL_CLUSTER and $SNAPSHOTS.
#
# The store's record "founded" is written before any API server starts, so while it is absent
# there is no data to lose. It names a generation, which each restore changes and each volume notes.

disk=/var/lib/etcd
data=$disk/data
may_start=/run/slipway/etcd-may-start
serves=/run/slipway/etcd-serves
own_url=https://$MEMBER_IP:2380

# etcd_at ADDRESS ARGUMENT...
etcd_at() {
  local pki=/etc/kubernetes/pki/etcd
  etcdctl --endpoints "https://$1:2379" --cacert $pki/ca.crt --cert $pki/healthcheck-client.crt \
    --key $pki/healthcheck-client.key --dial-timeout 3s "${@:2}"
}

has_quorum() { etcd_at "$1" endpoint health &>/dev/null; }

living_peer() {
  local peer
  for peer in "${peers[@]}"; do has_quorum "$peer" && echo "$peer" && return; done
  return 1
}

has_data() { compgen -G "$data/member/wal/*.wal" >/dev/null; }

own_generation() { if [[ -s $disk/generation ]]; then cat $disk/generation; else echo first; fi; }

note_generation() { write_file $disk/generation 0644 "$1" && sync -f $disk; }

# Sets $generation and $request, each empty if the store has no such record.
read_records() {
  local listed name written record
  generation='' request=''
  listed=$(store_list "$ETCD_STORE")
  while read -r name written; do
    case $name in
      founded)
        record=$(store_get "${ETCD_STORE}founded")
        generation=$(field "$record" generation)
        ;;
      restore) request=restored-${written//[^0-9]/} ;;
    esac
  done <<<"$listed"
}

# start_as STATE [MEMBERS]: lays these over the recipe's settings. etcd heeds them only without data.
start_as() {
  write_file /etc/slipway/etcd-start.env 0644 \
    "ETCD_INITIAL_CLUSTER_STATE=$1"$'\n'"ETCD_INITIAL_CLUSTER=${2:-$INITIAL_CLUSTER}"$'\n'
}

# Data is never deleted.
set_aside() {
  if has_data; then mv -T $data "$data.until-$(date -u +%Y%m%dT%H%M%SZ)"; else rm -rf $data; fi
}

restore() {
  local file=$disk/restore.db options=()
  store_get "${ETCD_STORE}restore" | gzip -dcf >$file
  # Controllers that outlive the restore must not take its revisions for those that they have seen.
  [[ $(etcdutl snapshot restore --help) != *bump-revision* ]] || options=(--bump-revision 1000000000 --mark-compacted)
  rm -rf $data.new
  etcdutl snapshot restore $file --data-dir $data.new --name "$MEMBER_NAME" --initial-cluster "$INITIAL_CLUSTER" \
    --initial-cluster-token "$request" --initial-advertise-peer-urls "$own_url" "${options[@]}"
  set_aside
  mv -T $data.new $data
  note_generation "$request"
  rm $file
}

stop_for_restore() {
  local newest patience=300
  newest=$(store_list "$SNAPSHOTS" | tail -n 1)
  ((${#peers[@]} > 0)) || patience=0
  local advice=("The volume of $MEMBER_NAME lacks the cluster's data, and no other member has a quorum. No new cluster is started.")
  if [[ -n $newest ]]; then
    advice+=("Bring back the volumes, or restore the newest snapshot:"
      "aws s3 cp s3://$BUCKET/$SNAPSHOTS${newest%% *} s3://$BUCKET/${ETCD_STORE}restore")
  else
    advice+=("There is no snapshot. Bring back the volumes, or give up all objects and begin anew:"
      "aws s3 rm s3://$BUCKET/${ETCD_STORE}founded")
  fi
  wait_for $patience "${advice[@]}"
}

# own_entry PEER: this member's line in the list, as "ID, STATUS, NAME, PEER_URL, CLIENT_URL, IS_LEARNER".
own_entry() {
  local members
  members=$(etcd_at "$1" member list) || return
  grep -F ", $own_url," <<<"$members" || true
}

# As a learner, which cannot cost the others their quorum.
rejoin() {
  local peer entry said members='' id name url
  keep_interface
  peer=$(living_peer) || stop_for_restore
  set_aside
  note_generation "$generation"
  entry=$(own_entry "$peer")
  if [[ $entry != *', unstarted,'* ]]; then
    [[ -z $entry ]] || etcd_at "$peer" member remove "${entry%%,*}"
    said=$(etcd_at "$peer" member add "$MEMBER_NAME" --learner --peer-urls "$own_url" 2>&1) ||
      wait_for 600 "The other members do not take a new one yet. ${said##*$'\n'}"
  fi
  said=$(etcd_at "$peer" member list)
  while IFS=, read -r id _ name url _; do
    [[ $url != "$own_url" ]] || name=$MEMBER_NAME
    members+=${members:+,}${name:-$id}=$url
  done <<<"${said// /}"
  start_as existing "$members"
}

choose_start() {
  local generation request own
  read_records
  own=$(own_generation)
  start_as existing
  # A forgotten request must not roll back whichever instance AWS next replaces.
  if has_data && [[ $request != "$own" && $request < restored-$(date -u -d '1 hour ago' +%Y%m%d%H%M%S) ]]; then request=''; fi
  if [[ -n $request && $request != "$own" ]]; then
    restore
  elif has_data && [[ -z $generation || $own == "$generation" || $own == "$request" ]]; then
    echo "Resuming as $MEMBER_NAME."
  elif [[ -z $generation ]]; then
    set_aside
    start_as new
  else
    rejoin
  fi
}

# A choice is made anew in each run, until the member has data.
data_is_ready() { [[ -f $may_start ]] && { has_data || [[ $(<$may_start) == "$$" ]]; }; }

prepare_data() {
  systemctl stop etcd 2>/dev/null || true
  write_file /etc/systemd/system/etcd.service.d/volume.conf 0644 "[Unit]
ConditionPathExists=$may_start
RequiresMountsFor=$disk

[Service]
EnvironmentFile=/etc/slipway/etcd-start.env
"
  # After a reboot, the member needs nobody's word.
  if [[ ! -e $notes/member-settled ]] || ! has_data; then choose_start; fi
  echo $$ >$may_start
}

promote() {
  local peer entry
  peer=$(living_peer) && entry=$(own_entry "$peer") && [[ $entry == *', true' ]] &&
    etcd_at "$peer" member promote "${entry%%,*}" &>/dev/null
}

await_quorum() {
  local generation request own
  keep_interface
  has_quorum 127.0.0.1 || { promote && has_quorum 127.0.0.1; } ||
    wait_for 900 "etcd has no quorum yet. The other members are at: ${peers[*]:-none}."
  if [[ ! -e $notes/member-settled ]]; then
    read_records
    own=$(own_generation)
    if [[ -z $generation || $own == "$request" ]]; then
      store_write "${ETCD_STORE}founded" $'version 1\n'"generation $own"$'\n'
    fi
    [[ $own != "$request" ]] || store_delete "${ETCD_STORE}restore"
    start_as existing
    : >"$notes/member-settled"
  fi
  : >$serves
}
