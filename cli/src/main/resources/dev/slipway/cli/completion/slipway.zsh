#compdef slipway
# Completion of slipway for zsh, from `slipway completion zsh`.

# Sets $rows to the words of a command, each as TEXT|THEN|DESCRIPTION.
_slipway_rows() {
  case $1 in
    # The table
  esac
}

# Sets $follows to what comes after a word of $rows, and fails if there is no such word.
_slipway_follows() {
  local row=${rows[(r)${(b)1}\|*]}
  follows=${${row#*\|}%%\|*}
  [[ -n $row ]]
}

# Offers the words of $rows that match a pattern.
_slipway_offer_words() {
  local row described=()
  for row in ${${(M)rows:#${~2}}:#*\|}; do
    described+=("${row%%\|*}:${row#*\|*\|}")
  done
  (($#described)) && _describe -t $1s $1 described
}

_slipway_offer_values() {
  case $1 in
    '<file>' | '<files>') _files ;;
    '<folder>') _files -/ ;;
    '<text>' | '') return 1 ;;
    *) compadd -- ${=1} ;;
  esac
}

_slipway() {
  local command=slipway follows='' value='' word rows=()
  _slipway_rows $command
  for word in ${words[2,CURRENT-1]}; do
    if [[ $word == -- ]]; then
      return 1
    elif [[ -n $value && $word != -* ]]; then
      [[ $value == '<files>' ]] || value=''
    elif [[ $word == _ ]] || ! _slipway_follows $word; then
      value=''
    elif [[ $follows == '>'* ]]; then
      command="$command ${follows#>}"
      _slipway_rows $command
    else
      value=$follows
    fi
  done

  if [[ $PREFIX == -*=* ]]; then
    _slipway_follows ${PREFIX%%=*} && compset -P 1 '*=' && _slipway_offer_values $follows
  elif [[ $PREFIX == -* ]]; then
    _slipway_offer_words option '-*'
  elif [[ -n $value ]]; then
    _slipway_offer_values $value
  else
    _slipway_follows _
    if [[ -n $follows ]]; then
      _slipway_offer_words command '[^-]*'
      _slipway_offer_values $follows
      ((compstate[nmatches]))
    else
      _slipway_offer_words command '[^-]*' || _slipway_offer_words option '-*'
    fi
  fi
}

# It works both from $fpath and when it is sourced.
if [[ $funcstack[1] == _slipway && -n $CURRENT ]]; then
  _slipway "$@"
else
  compdef _slipway slipway
fi
