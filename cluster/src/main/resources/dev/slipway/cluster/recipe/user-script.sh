# shellcheck shell=bash

# Gives the script an empty folder, which goes when it ends, since materials may be secret.
enter_workshop() {
  workshop=$1
  rm -rf -- "$workshop"
  mkdir -p -- "${workshop%/*}"
  mkdir -m 0700 -- "$workshop" "$workshop/materials"
  trap 'rm -rf -- "$workshop"' EXIT
  cd -- "$workshop/materials" || exit
}

# add_material PATH MODE BASE64
add_material() {
  [[ $1 != /* && /$1/ != */../* ]] || fail "the material $1 would lie outside the script's folder"
  [[ $1 != */* ]] || mkdir -p -- "${1%/*}"
  printf %s "$3" | base64 -d >"./$1"
  chmod "$2" "./$1"
}

# run_script NAME TEXT: in a shell of its own, without our options and functions.
run_script() {
  printf '%s\n' "$2" >"$workshop/script"
  export NODE_NAME NODE_IP NODE_IP6
  bash "$workshop/script" </dev/null || fail "the script $1 ended with status $?"
}
