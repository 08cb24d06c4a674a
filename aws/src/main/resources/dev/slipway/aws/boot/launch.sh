# shellcheck shell=bash
# The end of the user data, which runs once: hands the boot to a service that tries until it is done.

for name in AWS_ENDPOINT_URL AWS_EC2_METADATA_SERVICE_ENDPOINT; do
  [[ -z ${!name:-} ]] || printf '%s=%q\n' "$name" "${!name}" >>/etc/slipway/instance.sh
done
cat >/etc/systemd/system/slipway-boot.service <<'UNIT'
[Unit]
Description=Make this instance a node
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/bash -c '. /etc/slipway/instance.sh && . /etc/slipway/load.sh'
Environment=HOME=/root
Restart=on-failure
RestartSec=5
RemainAfterExit=yes

[Install]
WantedBy=multi-user.target
UNIT
systemctl --quiet enable slipway-boot.service
systemctl start --no-block slipway-boot.service
