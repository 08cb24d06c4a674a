# shellcheck shell=bash

# have_images IMAGE...: each is whole and unpacked, which a pull that was killed does not leave.
have_images() {
  local image ready
  [[ -S /run/containerd/containerd.sock ]] || return 1
  ready=$'\n'$(ctr --namespace k8s.io images check --quiet 2>/dev/null)$'\n'
  for image; do [[ $ready == *$'\n'"$image"$'\n'* ]] || return 1; done
}

# pull_with_ctr [FLAG...] IMAGE
pull_with_ctr() { ctr --namespace k8s.io images pull --hosts-dir /etc/containerd/certs.d "$@" >/dev/null; }

# Prints a number as protobuf does, in printf's escapes.
varint() {
  if (($1 < 128)); then printf '\\x%02x' "$1"; else printf '\\x%02x\\x%02x' $(($1 % 128 + 128)) $(($1 / 128)); fi
}

# ctr takes a password only on its command line, and shows it to every mirror. So this asks
# containerd, which knows each registry's own, as kubelet would: by gRPC, with a PullImageRequest
# whose first field is an ImageSpec whose first field is the name.
pull_with_cri() {
  local spec=$((${#1} + (${#1} < 128 ? 2 : 3))) request frame answer
  request=$((spec + (spec < 128 ? 2 : 3)))
  printf -v frame '\\x00\\x00\\x00\\x%02x\\x%02x' $((request / 256)) $((request % 256))
  answer=$(printf '%b%s' "$frame\\x0a$(varint $spec)\\x0a$(varint ${#1})" "$1" |
    curl -q --silent --show-error --noproxy '*' --http2-prior-knowledge \
      --unix-socket /run/containerd/containerd.sock --header 'Content-Type: application/grpc' \
      --data-binary @- --dump-header - --output /dev/null \
      http://containerd/runtime.v1.ImageService/PullImage) || return
  [[ $answer != *'grpc-status: 0'* ]] || return 0
  answer=${answer#*grpc-message: }
  echo "${answer%%$'\r'*}" >&2
  return 1
}

# pull_image IMAGE COMMAND...: a second try mends a dropped connection.
pull_image() {
  local image=$1 said
  shift
  "$@" "$image" 2>/dev/null || said=$("$@" "$image" 2>&1) || fail "could not pull $image: ${said##*$'\n'}"
}

# pull_images COMMAND...: all of $images at once.
# shellcheck disable=SC2154
pull_images() {
  local image pull pulls=() status=0
  for image in "${images[@]}"; do
    pull_image "$image" "$@" &
    pulls+=($!)
  done
  for pull in "${pulls[@]}"; do wait "$pull" || status=1; done
  return $status
}
