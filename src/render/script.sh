fail() {
  printf 'Stopped: %s\n' "$*" >&2
  exit 1
}

# expect WHAT VALUE COMMAND...: stops unless the command prints the value.
expect() {
  what=$1 value=$2
  shift 2
  found=$("$@") || fail "$what could not be read."
  [ "$found" = "$value" ] || fail "$what is not as it was when this script was written. Write a new one."
}

# await WHAT VALUE COMMAND...: waits until the command prints the value.
await() {
  what=$1 value=$2 left=${WAIT:-600}
  shift 2
  printf 'Waiting for %s\n' "$what"
  until found=$("$@" 2>/dev/null) && [ "$found" = "$value" ]; do
    [ "$left" -gt 0 ] || fail "gave up waiting for $what. Run this script again to go on waiting."
    left=$((left - 2))
    sleep 2
  done
}

# save FILE COMMAND...: the first copy of an object stays, and a failed read leaves none.
save() {
  file=$saved/$1
  shift
  [ -e "$file" ] || { "$@" >"$file.part" && mv "$file.part" "$file"; }
}

# holds PLAN FOUND CSV...: stops unless the plan installs exactly these CSVs.
holds() {
  name=$1 found=$(printf '%s\n' "$2" | tr ' ' '\n' | sort -u)
  shift 2
  [ "$found" = "$(printf '%s\n' "$@" | sort -u)" ] || fail "plan $name does not hold exactly $*. Write a new script."
}

confirm() {
  [ "${YES:-}" != 1 ] || return 0
  printf 'This step is disruptive. Go on? [y/N] '
  read -r answer </dev/tty || fail 'there is no terminal to ask on. YES=1 answers yes.'
  [ "$answer" = y ] || fail 'the step was declined.'
}

# What is done is recorded, so that another run from this folder goes on where this one stopped.
pending() { [ ! -e "$saved/.done-$1" ]; }
finished() { : >"$saved/.done-$1"; }
first_try() { pending "$1-tried" && finished "$1-tried"; }
