# shellcheck shell=bash
# What the package tests share. ctest tells them of the build through the variables that are required here.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${cmake:?}" "${cpack:?}" "${build:?}" "${version:?}" "${emulator:?}" "${llvm:?}"

here=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$here/consumer" "$here/c_consumer" .
unset DESTDIR LD_LIBRARY_PATH TEGULA_BUNDLE TEGULA_NO_COMPILE TEGULA_CACHE_MB

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Ends a test as skipped unless these programs are there.
require() {
  local program
  for program; do
    command -v "$program" >/dev/null || { echo "Skipped: $program is not installed" && exit 77; }
  done
}

# expect TEXT COMMAND...: the command succeeds and prints just that.
expect() {
  local printed
  printed=$("${@:2}") || fail "${*:2} ended with status $?, after printing: $printed"
  [[ $printed == "$1" ]] || fail "${*:2} printed"$'\n'"$printed"$'\n'"instead of"$'\n'"$1"
}

# expect_none WHAT COMMAND...: the command, which is some grep, finds nothing.
expect_none() {
  local found status=0
  found=$("${@:2}") || status=$?
  ((status == 1)) || fail "$1:"$'\n'"$found"
}

on_cpu() { TEGULA_DEVICE=cpu TEGULA_CACHE_MB=0 "$@"; }

# The cache lasts until `forget`.
on_emulator() { TEGULA_DEVICE=cuda TEGULA_CUDA_DRIVER=$emulator TEGULA_NVRTC=$emulator TEGULA_CACHE_DIR=$work/cache "$@"; }
forget() { rm -rf "$work/cache"; }

# Runs a build of consumer/main.cpp. The sums are those of 0 to 999, 1000 to 1999 and 2000 to 2999.
check_consumer() {
  local results=$'sums: 499500 1499500 2499500\nsevens: 5\nhalf: 2048\ncaught: the error of a kernel\ncaught: its own exception'
  forget
  expect "$results"$'\ntuned: 0' on_cpu "$@"
  expect "$results"$'\ntuned: 1' on_emulator "$@"
  expect "$results"$'\ntuned: 0' on_emulator "$@"
}

# Runs a build of c_consumer/main.c.
check_c_consumer() {
  local results="$version"$'\ndoubled: 2 4 6 8\nerror: given'
  expect "$results" on_cpu "$@"
  expect "$results" on_emulator "$@"
}

# check_prefix PREFIX: programs in C++ and in C build against it, by find_package and by pkg-config, and run.
check_prefix() {
  local prefix=$1 project flags libdir
  for project in consumer c_consumer; do
    "$cmake" -S $project -B $project/build -DCMAKE_PREFIX_PATH="$prefix" -Dwanted="$version"
    grep -q "^tegula_DIR:PATH=$prefix/" $project/build/CMakeCache.txt || fail "another Tegula was found"
    "$cmake" --build $project/build
  done
  check_consumer consumer/build/consumer
  check_c_consumer c_consumer/build/c_consumer

  local -x PKG_CONFIG_LIBDIR PKG_CONFIG_PATH=
  PKG_CONFIG_LIBDIR=$(dirname "$(find "$prefix" -name tegula.pc)")
  expect "$version" pkg-config --modversion tegula
  read -ra flags < <(pkg-config --cflags --libs tegula)
  libdir=$(pkg-config --variable=libdir tegula)
  "$CXX" -std=c++20 -Wall -Wextra -Werror consumer/main.cpp "${flags[@]}" -Wl,-rpath,"$libdir" -o plain
  "$CC" -std=c99 -Wall -Wextra -Werror c_consumer/main.c "${flags[@]}" -Wl,-rpath,"$libdir" -o plain_c
  check_consumer ./plain
  check_c_consumer ./plain_c

  "$prefix/bin/tegula" --version | grep -F "$version" || fail "the program does not give its version"
  [[ -x $prefix/bin/tegula-record ]] || fail "the recorder is not installed"
  expect_none "files that name the checkout or the build" \
    grep -rlF -e "${here%/tests/package}/" -e "$build/" --include='*.cmake' --include='*.pc' "$prefix"
}
