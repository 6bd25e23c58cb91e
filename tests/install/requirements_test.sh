#!/usr/bin/env bash
# What a user is told whose C++ standard, CUDA toolkit or system is too old.
source "$(dirname "$0")/common.sh"
cmake=$1 compiler=$2

for header in "$root"/include/cisoid/*.hpp; do
  [[ $header != */@(complex|view).hpp ]] || continue
  said=$("$compiler" -std=c++17 -E -I"$root/include" -include "$header" -x c++ /dev/null 2>&1 >/dev/null) &&
    fail "$header takes C++17"
  [[ $said == *"needs C++20"* && $(grep -c 'error:' <<<"$said") -le 2 ]] || fail "$header: $said"
done

echo 'set(CUDAToolkit_FOUND TRUE)' >FindCUDAToolkit.cmake
printf 'include("%s")\nmessage("${CUDAToolkit_FOUND}: ${gpu_summary}")\n' "$root/cmake/toolkit.cmake" >say.cmake
summary_for() {
  "$cmake" -DCISOID_CUDA=ON -DCMAKE_MODULE_PATH="$PWD" -DCUDAToolkit_INCLUDE_DIRS="$PWD" \
    -DCUDAToolkit_VERSION="$1" -P say.cmake
}
expect_among "FALSE: no, since the CUDA toolkit is 12.0.140, and 12.1 or later" summary_for 12.0.140
touch cuda.h cufft.h
expect_among "has no nvrtc.h" summary_for 12.1
touch nvrtc.h
expect_among "TRUE: yes, with CUDA 12.1" summary_for 12.1

# Stand-ins for a system that has nothing installed, and offers an old Highway and Python.
command -v dpkg >/dev/null || exit 0
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
mkdir bin
stand_in sudo 'exec "$@"'
stand_in dpkg-query 'exit 1'
stand_in apt-cache '[ "$2" = libhwy-dev ] && echo "  Candidate: 0.16.0-2" || echo "  Candidate: 4:99-1"'
stand_in apt-get "[ \"\$1\" = update ] || { touch '$PWD/installed'; exit 1; }"
stand_in old-python 'exit 1'
export PATH=$PWD/bin:$PATH CONDA_PREFIX=
expect_among "libhwy-dev is 0.16.0-2, and 1.0.3 or later is needed" "$root/scripts/demo"
expect_among "environment.yml" "$root/scripts/demo"
PYTHON=old-python expect_among "is not Python 3.11 or later" "$root/scripts/test"
[[ ! -e installed ]] || fail "a script installed packages before it refused"

# A system with no Python at all is given one, and is not too old.
ln -s $(type -P awk bash dirname dpkg env touch) bin
PATH=$PWD/bin PYTHON= expect_among "Installing python3" "$root/scripts/test"
