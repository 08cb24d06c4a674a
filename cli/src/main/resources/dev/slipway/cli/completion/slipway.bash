# Completion of slipway for bash 3.2 and newer, from `slipway completion bash`.

# Sets $rows to the words of a command, each as TEXT|THEN|DESCRIPTION.
_slipway_rows() {
  case $1 in
    # The table
  esac
}

# Sets $follows to what comes after a word of $rows, and fails if there is no such word.
_slipway_follows() {
  local row
  for row in "${rows[@]}"; do
    if [[ $row == "$1|"* ]]; then
      row=${row#*|}
      follows=${row%%|*}
      return
    fi
  done
  return 1
}

# Offers the commands of $rows, or with - its options, that begin as $current does.
_slipway_offer_words() {
  local row
  for row in "${rows[@]}"; do
    if [[ $row == "$current"* && $row != *'|' && ($1 == - && $row == -* || $1 != - && $row != -*) ]]; then
      COMPREPLY+=("${row%%|*}")
    fi
  done
}

# Paths are left to readline, which knows how to quote them.
_slipway_offer_values() {
  local choice
  case $1 in
    '<file>' | '<files>') compopt -o default 2>/dev/null ;;
    '<folder>') compopt -o dirnames 2>/dev/null ;;
    '<text>') ;;
    *) for choice in $1; do [[ $choice != "$current"* ]] || COMPREPLY+=("$choice"); done ;;
  esac
}

_slipway() {
  local IFS=$' \t\n' current=${COMP_WORDS[COMP_CWORD]} command=slipway rows=() follows='' value='' word
  COMPREPLY=()
  compopt +o default 2>/dev/null
  _slipway_rows "$command"
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == -- ]]; then
      return 0
    elif [[ $word == = ]]; then
      continue # bash splits --option=value into three words
    elif [[ -n $value && $word != -* ]]; then
      [[ $value == '<files>' ]] || value=''
    elif [[ $word == _ ]] || ! _slipway_follows "$word"; then
      value=''
    elif [[ $follows == '>'* ]]; then
      command="$command ${follows#>}"
      _slipway_rows "$command"
    else
      value=$follows
    fi
  done

  [[ $current != = ]] || current=''
  if [[ $current == -* ]]; then
    _slipway_offer_words -
  elif [[ -n $value ]]; then
    _slipway_offer_values "$value"
  else
    _slipway_follows _
    _slipway_offer_words commands
    _slipway_offer_values "$follows"
    [[ -n $follows || ${#COMPREPLY[@]} -gt 0 ]] || _slipway_offer_words -
  fi
  return 0
}

# The default is for bash 3.2, which has no compopt.
complete -o default -F _slipway slipway
