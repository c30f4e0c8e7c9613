# shellcheck shell=bash
# What the scripts share: where things are, the system packages, and configuring. It prints only to standard error.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build=${TEGULA_BUILD_DIR:-$root/build}

say() { echo "$*" >&2; }

has_header() { [[ -e /usr/include/$1 || -e /usr/local/include/$1 ]]; }

# Looks for what a Debian package provides, so that a copy installed in another way counts too.
is_installed() {
  case $1 in
    g++) command -v "${CXX:-c++}" ;;
    ninja-build) command -v ninja ;;
    llvm-dev) compgen -G '/usr/lib*/llvm*/include/llvm/ADT' || has_header llvm/ADT ;;
    libfmt-dev) has_header fmt/core.h ;;
    libdlpack-dev) has_header dlpack/dlpack.h ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    libpng-dev) has_header png.h ;;
    zlib1g-dev) has_header zlib.h ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libopenmpi-dev) command -v mpicc ;;
    openmpi-bin) command -v mpiexec ;;
    dpkg-dev) command -v dpkg-shlibdeps || ! command -v dpkg ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    libclang-rt-dev) compgen -G "$(clang++ -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    *) command -v "$1" ;;
  esac &>/dev/null
}

# Installs what is missing for a purpose: "run", "test", "lint" or "fuzz".
require_packages() {
  local packages=(g++ cmake ninja-build llvm-dev libfmt-dev nlohmann-json3-dev libdlpack-dev libcli11-dev libpng-dev zlib1g-dev)
  [[ $1 == run ]] || packages+=(libgtest-dev libgmock-dev libopenmpi-dev openmpi-bin git pkg-config dpkg-dev file)
  [[ $1 != lint ]] || packages+=(clang-format clang-tidy python3-venv)
  [[ $1 != fuzz ]] || packages+=(clang libclang-rt-dev)
  local package missing=()
  for package in "${packages[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    say "Not found, by their Debian names: ${missing[*]}. If the build fails, install your system's equivalents."
    return 0
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "Installing ${missing[*]}"
  "${apt[@]}" update </dev/null >&2 || say "Some package lists could not be updated."
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2; then
    say "That failed. As root, run: apt-get install ${missing[*]}"
    exit 1
  fi
}

# A build folder that exists keeps its generator and its other options.
configure() { CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" "$@" >&2; }
