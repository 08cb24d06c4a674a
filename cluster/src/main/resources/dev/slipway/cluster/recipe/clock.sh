# shellcheck shell=bash
# The clock's sources. Arguments: STAMP, the cluster's addresses in one word, and the servers. A
# host that is itself among the servers serves the others, which only chrony can.

# Sets $daemon, $config and $text.
choose_clock() {
  local clients client server serves=false
  read -ra clients <<<"$2"
  shift 2
  text=''
  for server; do
    if [[ $server == "$NODE_IP" ]]; then
      serves=true
    else
      text+="server $server iburst prefer"$'\n'
    fi
  done
  if ! $serves && ! have chronyd && [[ -e /lib/systemd/system/systemd-timesyncd.service ]]; then
    daemon=systemd-timesyncd config=/etc/systemd/timesyncd.conf.d/slipway.conf text=$'[Time]\n'"NTP=$*"
    return
  fi
  if $serves; then
    for client in "${clients[@]}"; do text+="allow $client"$'\n'; done
    text+='local stratum 10'
  fi
  if have dpkg-query; then
    daemon=chrony config=/etc/chrony/chrony.conf
  else
    daemon=chronyd config=/etc/chrony.conf
  fi
}

clock_holds() {
  local daemon config text
  choose_clock "$@"
  block_is "$config" "$text" && service_stamped "$daemon" "$1"
}

set_clock() {
  local daemon config text
  choose_clock "$@"
  [[ $daemon == systemd-timesyncd ]] || have chronyd || install_packages chrony
  mkdir -p "${config%/*}"
  write_block "$config" "$text"
  write_file "/etc/systemd/system/$daemon.service.d/slipway.conf" 0644 \
    $'[Service]\n'"Environment=SLIPWAY_STAMP=$1"$'\n'
  systemctl daemon-reload
  systemctl --quiet enable "$daemon"
  systemctl restart "$daemon" || service_failed "$daemon"
  await 10 service_stamped "$daemon" "$1" || service_failed "$daemon"
}
