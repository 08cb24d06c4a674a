# Completion of slipway for fish 3.4 and newer, from `slipway completion fish`.

# Prints the words of a command, each as TEXT|THEN|DESCRIPTION.
function __slipway_rows
  switch $argv[1]
    # The table
  end
end

# Prints what comes after a word of a command, and fails if there is no such word.
function __slipway_follows -a command word
  __slipway_rows $command | string replace -rf -- '^'(string escape --style=regex -- $word)'\|([^|]*)\|.*' '$1'
end

# Prints the words of a command that begin as a pattern says, with their descriptions.
function __slipway_words -a command start
  __slipway_rows $command | string replace -rf -- '^('$start'[^|]*)\|[^|]*\|(.+)' '$1'\t'$2'
end

function __slipway_values -a value current
  switch $value
    case '<file>' '<files>'
      # What fish offers for a command that it does not know
      complete -C "__slipway_unknown $current"
    case '<folder>'
      complete -C "__slipway_unknown $current" | string match -r '.*/$'
    case '<text>' ''
    case '*'
      string split ' ' -- $value
  end
end

function __slipway_complete
  set -l current "$(commandline -ct)"
  set -l command slipway
  set -l value ''
  set -l follows
  for word in (commandline -opc)[2..]
    if test "$word" = --
      return
    else if test -n "$value"; and not string match -q -- '-*' $word
      test $value = '<files>'; or set value ''
    else if test "$word" = _; or not set follows (__slipway_follows $command $word)
      set value ''
    else if string match -q '>*' -- $follows
      set command "$command "(string sub -s 2 -- $follows)
    else
      set value $follows
    end
  end

  if string match -q -- '-*=*' $current
    set -l parts (string split -m 1 = -- $current)
    for choice in (__slipway_values "$(__slipway_follows $command $parts[1])" $parts[2])
      printf '%s=%s\n' $parts[1] $choice
    end
  else if string match -q -- '-*' $current
    __slipway_words $command -
  else if test -n "$value"
    __slipway_values $value $current
  else
    set follows "$(__slipway_follows $command _)"
    __slipway_values $follows $current
    __slipway_words $command '[^-]'; or test -n "$follows"; or __slipway_words $command -
  end
end

complete -c slipway -e
complete -c slipway -f -a '(__slipway_complete)'
