# Functions for the other scripts and .ci/run, which source this file.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
wheel_build=$root/build-wheel
python=${PYTHON:-python3}

# Through ccache, the wheel's build reuses what build/ has compiled, if it names the same compiler.
export CXX=${CXX:-c++}
export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}
# On a miss, ccache would otherwise run the preprocessor once more.
export CCACHE_DEPEND=1
# Each build folder has its own precompiled headers, which relative paths let ccache take as the same.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# Runs a command as a named stage. Prints its time, and adds that to the file $stage_times if set.
stage() (
  echo "== $1"
  TIMEFORMAT="%0R s, with %0U + %0S s of CPU time: $1"
  report=$(mktemp)
  trap 'tee -a "${stage_times:-/dev/null}" <"$report"; rm "$report"' EXIT
  { time ("${@:2}" 2>&3); } 3>&2 2>"$report"
)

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

install_library_packages() {
  install_packages g++ ccache cmake ninja-build pkg-config libeigen3-dev libfmt-dev libhwy-dev \
    libmpg123-dev libsndfile1-dev libssl-dev nlohmann-json3-dev "$@"
}

# Makes a Python environment in a folder, and installs the named packages there.
make_environment() {
  install_packages python3-dev python3-venv
  "$python" -m venv "$1"
  "$1/bin/pip" install --quiet --no-compile --disable-pip-version-check "${@:2}"
}

# Installs what the project needs and configures build/. Arguments go to CMake. Every script uses
# the one configuration, so none rebuilds what another has built.
configure() {
  install_library_packages libcli11-dev libcairo2-dev libjpeg-dev libpng-dev libstb-dev \
    libtiff-dev fonts-dejavu-core libbenchmark-dev libfftw3-dev libgmock-dev libgtest-dev
  # As a variable, the generator does not clash with that of a build/ that is there already.
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" --log-level=WARNING \
    -DCISOID_IO=ON -DCISOID_TESTS=ON "$@"
}

# Builds the named targets, or all.
build_targets() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
}
