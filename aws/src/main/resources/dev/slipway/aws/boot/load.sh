# shellcheck shell=bash disable=SC2154
# Fetches the boot file, once, and runs it if it is the one that the user data names.
# Given: aws.sh, $BOOT_KEY and $BOOT_SHA256.

file=/var/lib/slipway/boot.sh
mkdir -p /run/slipway /var/lib/slipway

is_whole() { [[ -f $file && $(sha256 <$file) == "$BOOT_SHA256" ]]; }

if ! is_whole; then
  said=$(umask 077 && store_get "$BOOT_KEY" 2>&1 >$file)
  if ! is_whole; then
    said=${said:-$BOOT_KEY does not have the SHA-256 that the user data names.}
    echo "$said" >&2
    report_failure boot-file 'Fetch the boot file' "$said"
    exit 1
  fi
fi
rm -f /run/slipway/failures-boot-file
exec bash $file
