#!/usr/bin/env bash
# FetchContent from a git URL. That builds the library again, so this build is also the one under ThreadSanitizer.
# shellcheck source=tests/package/common.sh
source "$(dirname -- "$0")/common.sh"
require git

# A repository of the working tree, which may have changes or no history at all.
mkdir repository
for entry in "$here"/../../*; do
  [[ -e $entry/CMakeCache.txt ]] || cp -R "$entry" repository
done
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git -C repository init --quiet --initial-branch=main
git -C repository add --all
git -C repository -c user.name=test -c user.email= commit --quiet --message=Snapshot
cp -R "$here/parent" .
fetch=(-Durl="file://$work/repository" -DTEGULA_LLVM_ROOT="$llvm")

echo "Parents that are only configured"
"$cmake" -S parent -B with_own "${fetch[@]}" -Dlanguages='C;CXX' -Down_llvm="$llvm" -DBUILD_SHARED_LIBS=OFF
"$cmake" -S parent -B in_c "${fetch[@]}" -Dlanguages=C

# ThreadSanitizer cannot start where the kernel spreads a process's addresses too widely.
sanitizer=-fsanitize=thread
run=()
echo 'int main() {}' >empty.cpp
if ! "$CXX" $sanitizer empty.cpp -o empty; then
  sanitizer=
elif setarch -R ./empty; then
  run=(setarch -R)
elif ! (for _ in {1..20}; do ./empty || exit; done); then
  sanitizer=
fi
[[ $sanitizer ]] || echo "Skipped: ThreadSanitizer does not work on this machine, so the threads run without it"

echo "A parent in C++ alone, with no build type"
export CCACHE_BASEDIR=$work
"$cmake" -S parent -B built "${fetch[@]}" -Dlanguages=CXX -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_FLAGS="$sanitizer" \
  -Demulator="$emulator"
"$cmake" --build built --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
"$cmake" --install built --prefix "$work/prefix"
[[ ! -e prefix ]] || fail "the parent installs Tegula's files"
expect_none "files that the parent did not ask for" grep -E 'CPack|CTest|compile_commands' <(ls built built/_deps/tegula-build)

export TSAN_OPTIONS=halt_on_error=1
check_consumer "${run[@]}" built/consumer
"${run[@]}" built/threads_test --backend=interpreter
"${run[@]}" built/threads_test --backend=emulator
