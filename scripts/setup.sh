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

# The least versions that the project builds with.
declare -A least_versions=([cmake]=3.22 [g++]=12 [libcairo2-dev]=1.16 [libcli11-dev]=2.1
  [libeigen3-dev]=3.3 [libfmt-dev]=9 [libhwy-dev]=1.0.3 [libmpg123-dev]=1.27
  [nlohmann-json3-dev]=3.9 [python3]=3.11)

refuse_as_too_old() {
  printf '%s\n' "This system is too old for Cisoid:" "${@/#/  }" \
    "The conda environment in environment.yml works on any Linux. Run this again after:" \
    "  conda env create --file $root/environment.yml && conda activate cisoid" >&2
  exit 1
}

# Ends the script if a package is too old: the installed one, or else the one that apt offers.
check_versions() {
  local package least version faults=()
  for package in "$@"; do
    least=${least_versions[$package]:-}
    [[ -n $least ]] || continue
    [[ $package != g++ || $CXX == c++ || $CXX == g++ ]] || continue
    if is_installed "$package"; then
      version=$(dpkg-query -W -f '${Version}\n' "$package" | head -1)
    else
      version=$(LC_ALL=C apt-cache policy "$package" | awk '$1 == "Candidate:" { print $2 }')
    fi
    version=${version#*:}
    if [[ $version != [0-9]* ]]; then
      faults+=("$package is not offered, and $least or later is needed")
    elif dpkg --compare-versions "$version" lt "$least"; then
      faults+=("$package is $version, and $least or later is needed")
    fi
  done
  ((${#faults[@]} == 0)) || refuse_as_too_old "${faults[@]}"
}

check_python() {
  [[ $python != python3 ]] || command -v python3 >/dev/null || install_packages python3
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    refuse_as_too_old "$python is not Python 3.11 or later; PYTHON may name another"
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Whether the environment of environment.yml is active.
has_conda_packages() { [[ -n ${CONDA_PREFIX:-} && -d $CONDA_PREFIX/include/hwy ]]; }

# Makes a conda environment in a folder, from environment.yml and any further packages.
make_conda_environment() {
  local packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^  - //p' "$root/environment.yml")
  conda_create "$1" "${packages[@]}" "${@:2}"
}

# The same from the named packages alone. A folder that was made from the same list is kept.
conda_create() {
  [[ $(cat "$1/requested" 2>/dev/null) != "${*:2}" ]] || return 0
  local conda
  conda=$(type -P micromamba mamba conda | head -1) || true
  [[ -n $conda ]] || { echo "This needs micromamba, mamba or conda." >&2 && exit 1; }
  rm -rf "$1"
  "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
  echo "${*:2}" >"$1/requested"
}

# Makes this shell build with the compiler and libraries of such a folder, and none of the system's.
use_conda_environment() {
  export CONDA_PREFIX=$1 CMAKE_PREFIX_PATH=$1 PATH=$1/bin:$PATH CXX=$1/bin/x86_64-conda-linux-gnu-g++
  export PKG_CONFIG_LIBDIR=$1/lib/pkgconfig:$1/share/pkgconfig
  export LDFLAGS="-L$1/lib -Wl,-rpath,$1/lib -Wl,-rpath-link,$1/lib"
}

# Installs those of the named Debian or Ubuntu packages that are missing, unless any is too old.
install_packages() {
  ! has_conda_packages || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so assuming that you have the likes of: $*" >&2
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((EUID == 0)) || sudo=(sudo)
  if ((${#missing[@]} > 0)); then
    "${sudo[@]}" apt-get update -qq || echo "Some package lists did not update; trying anyway." >&2
  fi
  check_versions "$@"
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  install_packages g++ ccache cmake ninja-build pkg-config libeigen3-dev libfmt-dev libhwy-dev \
    libmpg123-dev libsndfile1-dev libssl-dev nlohmann-json3-dev libcli11-dev libcairo2-dev \
    libjpeg-dev libpng-dev libtiff-dev fonts-dejavu-core "$@"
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
  install_build_packages libbenchmark-dev libfftw3-dev libgmock-dev libgtest-dev libstb-dev
  # As a variable, the generator does not clash with that of a build/ that is there already.
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" --log-level=NOTICE \
    -DCISOID_IO=ON -DCISOID_TESTS=ON "$@"
}

# Builds the named targets, or all.
build_targets() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
}
