#!/usr/bin/env bash
# Takes the checkout into a project by FetchContent, where no package of the files or the tool can be
# found. The library itself is not compiled a second time.
source "$(dirname "$0")/common.sh"
cmake=$1 compiler=$2 nvcc=${3:-}

expect_among "GPU back end: no, since no CUDA toolkit was found" \
  "$cmake" -S "$here/consumer" -B build -DCISOID_CHECKOUT="$root" -DCMAKE_CXX_COMPILER="$compiler" \
  ${nvcc:+-DCMAKE_CUDA_COMPILER="$nvcc"} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,CUDAToolkit,GTest,nlohmann_json,OpenSSL,PkgConfig}=ON
expect_among " -O2 " grep '"command".*/src/ops/views.cpp' build/compile_commands.json
[[ -z $nvcc ]] || "$cmake" --build build --target kernel_objects old_kernel
