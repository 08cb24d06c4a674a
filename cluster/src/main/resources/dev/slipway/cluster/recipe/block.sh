# shellcheck shell=bash
# Our own lines in a file that others write too. They stand first, since the first match counts.

# with_block FILE TEXT: sets $wanted to the file with this text as our block, or with none if empty.
with_block() {
  local LC_ALL=C line inside=false
  wanted=${2:+$'# slipway BEGIN\n'$2$'\n# slipway END\n'}
  [[ -f $1 ]] || return 0
  local held=''
  while IFS= read -r line || [[ -n $line ]]; do
    if [[ $line == '# slipway BEGIN' ]]; then
      inside=true
    elif [[ $line == '# slipway END' ]]; then
      inside=false held=''
    elif $inside; then
      held+=$line$'\n'
    else
      wanted+=$line$'\n'
    fi
  done <"$1"
  # Where the end mark is lost, the lines may be the user's.
  wanted+=$held
}

block_is() {
  local wanted
  with_block "$@" && file_is "$1" 0644 "$wanted"
}

write_block() {
  local wanted file
  file=$(readlink -f -- "$1") && with_block "$@" || return
  if mountpoint -q -- "$file"; then
    printf %s "$wanted" >"$file"
  else
    write_file "$file" 0644 "$wanted" || return
    ! selinux_enforces || restorecon "$file"
  fi
}
