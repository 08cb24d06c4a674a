# shellcheck shell=bash disable=SC2154
# A worker's join token, which the control planes keep fresh. Given: $JOIN.

token_file=/run/slipway/join-token

is_enrolled() { [[ -s /etc/kubernetes/kubelet.conf && -s /var/lib/kubelet/pki/kubelet-client-current.pem ]]; }

# Each run fetches its own, since the last run's may have expired.
has_token() { is_enrolled || [[ -f $token_file && $(<$token_file) == "$$ "* ]]; }

held_token() { [[ ! -f $token_file ]] || cut -d ' ' -f 2 $token_file; }

fetch_token() {
  local listed record token
  listed=$(store_list "$JOIN")
  [[ $'\n'$listed == *$'\n''token '* ]] || wait_for 1800 'No control plane has published a join token yet.'
  record=$(store_get "${JOIN}token")
  token=$(field "$record" token)
  (($(field "$record" expires) > $(date +%s) + 300)) ||
    wait_for 1800 'The join token has expired, so no control plane has been at work for an hour.'
  # The kubelet reads a token only when it starts.
  [[ $token == "$(held_token)" ]] || systemctl stop kubelet 2>/dev/null || true
  write_file $token_file 0600 "$$ $token"
}
