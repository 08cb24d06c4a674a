# shellcheck shell=bash
# Tries all its arguments at once, and prints one line for each: "open", "silent", or the error.
# The first argument is the time limit in seconds. The others are HOST/PORT, to connect, or HOST
# alone, to look it up.
set +eu
export LC_ALL=C

try() {
  if [[ $1 == */* ]]; then
    : <>"/dev/tcp/$1" && echo open
  elif getent ahosts -- "$1" >/dev/null; then
    echo open
  else
    echo "Name or service not known"
  fi
}

answers=() tries=()
for target in "${@:2}"; do
  exec {answer}< <(try "$target" 2>&1 </dev/null)
  answers+=("$answer") tries+=("$!")
done

# SECONDS counts whole seconds, so one more keeps the limit from falling short.
deadline=$((SECONDS + $1 + 1))
for i in "${!answers[@]}"; do
  left=$((deadline - SECONDS))
  ((left > 0)) || left=0.05
  if read -r -t "$left" -u "${answers[i]}" line; then
    echo "${line##*: }"
  else
    kill "${tries[i]}" 2>/dev/null
    echo silent
  fi
done
