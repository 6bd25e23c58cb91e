#!/usr/bin/env bash
# Checks one rule of docs/architecture.md, from the project's root: check.sh RULE [ARGUMENT...]
# A rule prints what breaks it.
set -euo pipefail

# The lines of C++ under the folders that match a pattern before any comment. A folder must exist.
code() {
  grep -rnP --include='*.[ch]pp' --include='*.inl' --include='*.cuh' "^((?!//).)*?($1)" "${@:2}" ||
    (($? == 1))
}
but() { grep -vP "$1" || (($? == 1)); }

# Standard C++ headers have no extension. Any other must be of a library that the product names.
system_headers() {
  local folders='fmt|hwy|nanobind|nlohmann|numpy|openssl|CLI'
  local files='cairo(-svg)?|cuda|cufft|cxxabi|jerror|jpeglib|mpg123|nvrtc|png|sndfile|tiffio'
  code "#\s*include <(?!($folders)/|($files)\.h>).*\.h>" include src cli python/src | but '^src/platform/'
}

# NVRTC compiles the kernels and src/math, which therefore cannot include src/platform.
wide_types() {
  code '\blong double\b|__u?int128|__float128|\d\.\d*(e-?\d+)?L\b' include src cli python/src |
    but '^src/(platform|math|cuda/kernels)/'
}

back_ends_apart() {
  code '#\s*include ".*\bcuda/|\bcuda::' src/cpu
  code '#\s*include ".*\bcpu/|\bcpu::' src/cuda
}

# A formula may make a table on the host, and ask a back end for a cost, but not which one it is.
formulas_know_no_device() {
  code '\bis_(cpu|cuda)\(|[=!]= Device::|Device::\w+\(\w*\) [=!]=|_real_transform\(|"(cpu|cuda)/' \
    src/signal src/matlab src/measure
}

# Without the pragma, what a public header declares would be hidden. Two are wholly inline.
headers_export() {
  local header
  for header in $(grep -l '^namespace' include/cisoid/*.hpp | but '/(complex|view).hpp'); do
    grep -q '^#pragma GCC visibility push(default)' "$header" || echo "$header exports nothing"
  done
}

# In each exported name, every scope is a namespace or class that a public header defines, and the
# last part is a word there.
exports() {
  local nm=$1 library=$2 text scopes words
  text=$(sed 's|//.*||' include/cisoid/*.hpp)
  scopes=$(grep -oP '\b(namespace|class|struct) \K[\w:]+(?=(<.*>)?( final)?( :.*| \{))' <<<"$text" | tr : '\n')
  words=$(grep -oP '\w+' <<<"$text" | sort -u)
  "$nm" --dynamic --demangle --defined-only "$library" | cut -d ' ' -f 3- |
    awk -v scopes="${scopes//$'\n'/ }" -v words="${words//$'\n'/ }" '
      BEGIN {
        for (k = split(scopes, list); k > 0; --k) is_scope[list[k]]
        for (k = split(words, list); k > 0; --k) is_word[list[k]]
      }
      {
        name = $0
        # GNU nm cannot demangle the constraints that clang writes into the name of a template.
        sub(/^_ZN6cisoid[a-z][a-zA-Z]I.*/, "cisoid::operator", name)
        if (match(name, /^_ZN6cisoid[0-9]+/)) {
          size = substr(name, 11, RLENGTH - 10)
          if (substr(name, RLENGTH + size + 1, 1) == "I") name = "cisoid::" substr(name, RLENGTH + 1, size)
        }
        if (sub(/^(typeinfo|typeinfo name|vtable) for /, "", name)) name = name "::class"
        sub(/operator.*/, "operator", name)
        while (gsub(/<[^<>]*>/, "", name)) {}
        sub(/[([].*/, "", name)
        sub(/.* /, "", name)
        gsub(/~/, "", name)
        count = split(name, parts, "::")
        is_public = parts[1] == "cisoid" && parts[count] in is_word
        for (k = 1; k < count; ++k) is_public = is_public && parts[k] in is_scope
        if (!is_public) print "private: " $0
      }
      END { if (NR == 0) print "nothing is exported" }'
}

shopt -s inherit_errexit
found=$("$@")
[[ -z $found ]] || { echo "$found"; exit 1; }
