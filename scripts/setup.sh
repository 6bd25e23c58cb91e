# Functions for scripts/demo, scripts/test and .ci/run, which source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so assuming that you have the likes of: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq || echo "Some package lists did not update; trying anyway." >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Installs what the project needs and configures build/. Arguments go to CMake. Every script uses
# the one configuration, so none rebuilds what another has built.
configure() {
  install_packages g++ cmake ninja-build pkg-config \
    libeigen3-dev libfmt-dev libhwy-dev \
    libcli11-dev libsndfile1-dev nlohmann-json3-dev \
    libbenchmark-dev libfftw3-dev libgmock-dev libgtest-dev
  # As a variable, the generator does not clash with that of a build/ that is there already.
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" --log-level=WARNING \
    -DCISOID_IO=ON -DCISOID_TESTS=ON "$@"
}

# Builds the named targets, or all.
build_targets() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
}
