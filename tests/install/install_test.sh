#!/usr/bin/env bash
# Installs a build, moves the result, and uses it from outside the checkout in each way there is.
set -euo pipefail
cmake=$1 build=$2 compiler=$3 libdir=$4

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/consumer" "$scratch"
cd "$scratch"
unset LD_LIBRARY_PATH

expect() {
  local expected=$1 got
  shift
  got=$("$@")
  [[ $got == "$expected" ]] || { echo "$*: expected $expected, got $got" >&2; exit 1; }
}

"$cmake" --install "$build" --prefix "$scratch/first"
prefix="$scratch/moved here"
mv first "$prefix"

if ldd "$prefix/bin/cisoid" | grep libcisoid | grep -vF "$prefix"; then
  echo "the installed tool does not load the installed libraries" >&2
  exit 1
fi
if ldd "$prefix/$libdir/libcisoid.so" | grep -E 'libsndfile|libcu(da|fft)|libnvrtc'; then
  echo "the core library must load with no codec and no CUDA" >&2
  exit 1
fi
if ldd "$prefix/$libdir/libcisoid_io.so" | grep -E 'lib(cairo|jpeg|png|stb|tiff)'; then
  echo "Cairo and the image codecs belong to the tool alone" >&2
  exit 1
fi
"$prefix/bin/cisoid" design taps.npy --lowpass 0.5 --numtaps 2 --window boxcar

"$cmake" -S consumer -B by-cmake -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
"$cmake" --build by-cmake

mkdir by-hand
flags=(-std=c++20 -Wall -Wextra -Werror -I"$prefix/include" -L"$prefix/$libdir"
  -Wl,-rpath,"$prefix/$libdir")
"$compiler" "${flags[@]}" consumer/core.cpp -lcisoid -o by-hand/core
"$compiler" "${flags[@]}" consumer/files.cpp -lcisoid_io -lcisoid -o by-hand/files

for way in by-cmake by-hand; do
  expect "[1, 12, 23, 30]" $way/core
  expect "[0.5, 0.5]" $way/files
done
