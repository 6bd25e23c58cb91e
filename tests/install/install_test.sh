#!/usr/bin/env bash
# Installs a build, moves the result, and uses it from outside the checkout in each way there is.
source "$(dirname "$0")/common.sh"
cmake=$1 build=$2 compiler=$3 libdir=$4 nvcc=${5:-}

cp -r "$here/consumer" .
unset LD_LIBRARY_PATH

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
if ldd "$prefix/$libdir/libcisoid_io.so" | grep -E 'lib(cairo|jpeg|png|tiff)'; then
  echo "Cairo and the image codecs belong to the tool alone" >&2
  exit 1
fi
"$prefix/bin/cisoid" design taps.npy --lowpass 0.5 --numtaps 2 --window boxcar

"$cmake" -S consumer -B by-cmake -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror" ${nvcc:+-DCMAKE_CUDA_COMPILER="$nvcc"}
"$cmake" --build by-cmake
[[ -z $nvcc ]] || expect "[1, 1]" by-cmake/kernel

# pkgconf puts a backslash before each space in a path. The older pkg-config 0.29 splits it there.
packages=$prefix
[[ $(pkg-config --version) != 0.* ]] || { ln -s "$prefix" unspaced && packages=$PWD/unspaced; }
mkdir by-hand
for program in core:cisoid files:cisoid-io; do
  eval "flags=($(PKG_CONFIG_PATH="$packages/$libdir/pkgconfig" pkg-config --cflags --libs "${program#*:}"))"
  "$compiler" -std=c++20 -Wall -Wextra -Werror "consumer/${program%:*}.cpp" "${flags[@]}" \
    -Wl,-rpath,"$prefix/$libdir" -o "by-hand/${program%:*}"
done

for way in by-cmake by-hand; do
  expect "[1, 12, 23, 30]" $way/core
  expect "[0.5, 0.5]" $way/files
done

expect_among 'cisoid resample IN OUT' grep '^.SS' "$prefix/share/man/man1/cisoid.1"
expect_among '\-\-lowpass' grep '^.B ' "$prefix/share/man/man1/cisoid.1"

source "$prefix/share/bash-completion/completions/cisoid"
completions() {
  COMP_WORDS=(cisoid "$@") COMP_CWORD=$#
  _cisoid cisoid "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
expect "spectrum spectrogram" completions --device cpu spec
expect "--lowpass" completions filter a.wav b.wav --lowp
expect "" completions delay --lowp
expect "valid" completions correlate --mode v
expect "" completions resample re
