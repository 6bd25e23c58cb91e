#!/usr/bin/env bash
# The library finds NVRTC in NVIDIA's wheels, as CUDA 13 lays them out and as CUDA 12 does. The
# emulator is the driver, and the wheels' libraries only say that they were loaded.
source "$(dirname "$0")/common.sh"
compiler=$1 major=$2 library=$3 program=$4 emulator=$5

[[ -e $emulator/emulate ]] || { echo "Skipped: needs the emulator" && exit 77; }
if compgen -G "/usr/lib/*-linux-gnu/libnvrtc.so.$major" >/dev/null; then
  echo "Skipped: the system's own NVRTC comes before any wheel's" && exit 77
fi

mkdir -p site/cisoid driver lib
cp "$library" site/cisoid
ln -s "$emulator/libcuda.so.1" driver
for file in "libnvrtc.so.$major" "libnvrtc-builtins.so.$major.0"; do
  "$compiler" -x c -shared -fPIC -o "lib/$file" - <<C
int dprintf(int, const char*, ...);
__attribute__((constructor)) static void loaded(void) { dprintf(2, "[$file]"); }
C
done

loader=$(ldd "$program" | awk '$1 ~ /ld-linux/ { print $1 }')
for folder in "cu$major" cuda_nvrtc; do
  rm -rf site/nvidia
  mkdir -p "site/nvidia/$folder"
  cp -r lib "site/nvidia/$folder"
  CISOID_EMULATOR_DIR=$PWD/kernels expect_among "[libnvrtc-builtins.so.$major.0][libnvrtc.so.$major]" \
    "$emulator/emulate" "$loader" --inhibit-cache --library-path "$PWD/driver" \
    --preload "$PWD/site/cisoid/${library##*/}" "$program"
done
