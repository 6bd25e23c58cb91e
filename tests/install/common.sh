# For the scripts here. Each works in a scratch folder, outside the checkout.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "$*" >&2 && exit 1; }

# Each takes a text, and then a command that must print it: alone, or among other things.
expect() {
  local got
  got=$("${@:2}")
  [[ $got == "$1" ]] || fail "${*:2}: expected $1, got $got"
}
expect_among() {
  local got
  got=$("${@:2}" 2>&1) || true
  [[ $got == *"$1"* ]] || fail "${*:2}: expected $1 in: $got"
}
