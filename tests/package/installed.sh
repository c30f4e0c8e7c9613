#!/usr/bin/env bash
# `cmake --install`, and what the installed library shows to a program and needs of it.
# shellcheck source=tests/package/common.sh
source "$(dirname -- "$0")/common.sh"
require pkg-config nm readelf

prefix=$work/prefix
"$cmake" --install "$build" --prefix "$prefix" >/dev/null
check_prefix "$prefix"
library=$(find "$prefix" -name libtegula.so)

echo "A later major version is not satisfied"
"$cmake" -S c_consumer -B too_new -DCMAKE_PREFIX_PATH="$prefix" -Dwanted=$((${version%%.*} + 1)) &>refusal &&
  fail "it was"
grep -F "version: $version" refusal

echo "The headers bring in only the standard library"
find "$prefix/include" -name '*.h' -printf '#include <%P>\n' >all.cpp
"$CXX" -std=c++20 -I"$prefix/include" -M all.cpp | tr -s ' ' '\n' | grep -vE "^$prefix/|/lib/clang/" >included
grep -q '/vector$' included || fail "the compiler listed no headers"
expect_none "foreign headers" grep -E '/(llvm|fmt|nlohmann|dlpack)[^/]*/|/(cuda|nvrtc)[^/]*(/|\.h)' included

echo "The library needs only the system's C and C++ libraries"
readelf -d "$library" | grep -E 'NEEDED|PATH' >needed
expect_none "other needs" grep -vE '\[(libstdc\+\+|libgcc_s|libc|libm|libdl|libpthread|ld-linux[^.]*)\.so' needed

echo "It exports only what its headers declare"
nm -DC --defined-only "$library" | cut -d' ' -f3- | sed -E 's/^(typeinfo|typeinfo name|vtable) for //' >exported
grep -qx 'tegula::Error' exported || fail "tegula::Error is not exported"
expect_none "foreign symbols" grep -vE '^tegula(::|_)' exported
# Every name in every symbol, parameters' types too, is a word of the headers, and not a class that they only name.
"$CXX" -std=c++20 -I"$prefix/include" -E all.cpp | awk '/^# / { ours = /include\/tegula\//; next } ours' |
  tee declarations | grep -oE '\w+' | sort -u >words
sed -nE 's/^(class|struct) (\w+);/\2/p' declarations | while read -r name; do
  grep -qE "^(class|struct) $name [:{]" declarations || sed -i "/^$name\$/d" words
done
grep -oE '\btegula(::\w+)+|^tegula_\w+' exported | tr -s ':' '\n' | sort -u >names
expect_none "private names" grep -vxFf words names
expect_none "the kernels' private overloads" grep -E '^tegula::kernels::.*Config' exported
grep -ohE '\btegula_\w+\(' "$prefix/include/tegula/c.h" | tr -d '(' >c_functions
expect_none "C functions that are missing" grep -vxFf exported c_functions

echo "A program has an LLVM of its own"
"$CXX" -std=c++20 -I"$prefix/include" -isystem "$llvm/include" -c consumer/own_llvm.cpp
with_llvm() {
  "$CXX" own_llvm.o "$@" -Wl,-rpath,"$(dirname "$library")" -o own_llvm
  expect "answer: 42, the program's own: 42" on_emulator ./own_llvm
}
read -ra system_libraries < <("$llvm/bin/llvm-config" --link-static --system-libs support | grep -oE -- '-l(tinfo|curses)' | xargs)
with_llvm "$library" -rdynamic "$llvm"/lib*/libLLVM{Support,Demangle}.a "${system_libraries[@]}"
if shared=$("$llvm/bin/llvm-config" --link-shared --libfiles); then
  with_llvm "$library" "$shared"
  with_llvm "$shared" "$library"
fi
