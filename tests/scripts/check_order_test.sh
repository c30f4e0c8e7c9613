#!/usr/bin/env bash
# scripts/check-order accepts this tree, and names each wrong #include that is put into a copy of it.
set -euo pipefail
root=$(cd -- "$(dirname -- "$0")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$root"/{include,dsl,codegen,runtime,kernels,c,tools,examples} "$copy"
"$root/scripts/check-order" "$copy"

# refused FILE INCLUDED WORDS
refused() {
  printf '// A new file.\n#include %s\n' "$2" >"$copy/$1"
  if said=$("$root/scripts/check-order" "$copy" 2>&1) || [[ $said != "$1:2: ${2:1:-1} "*"$3"* ]]; then
    echo "$1 may include $2: $said" && exit 1
  fi
  rm "$copy/$1"
}

refused dsl/ir/new.h '"codegen/compile.h"' 'comes later'
refused dsl/ir/new.h '"../language/trace.h"' 'comes later'
refused codegen/new.cpp '<runtime/variant.h>' 'comes later'
refused codegen/new.cpp '<tegula/kernel.h>' 'comes later'
refused codegen/analysis/new.cpp '"codegen/passes/simplify.h"' 'comes later'
refused runtime/cpu/new.cpp '"runtime/cuda/driver.h"' 'comes later'
refused runtime/new.cpp '<tegula/tegula.h>' 'comes later'
refused kernels/new.cpp '<tegula/c.h>' 'comes later'
refused kernels/new.cpp '"dsl/ir/ir.h"' 'is private'
refused c/new.cpp '"../kernels/checks.h"' 'is private'
refused examples/new.cpp '<tegula/detail/definition.h>' 'is private'
refused include/tegula/new.h '"dsl/ir/ir.h"' 'is private'
refused include/tegula/new.h '<llvm/ADT/SmallVector.h>' 'another library'
refused kernels/new.cpp '<cuda_runtime_api.h>' 'another library'
