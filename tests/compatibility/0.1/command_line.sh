#!/usr/bin/env bash
# Every command, flag and exit status of the program, and the library's variables: command_line.sh PROGRAM EMULATOR
set -euo pipefail
here=$(cd -- "$(dirname -- "$0")" && pwd)
program=$1 emulator=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export TEGULA_CACHE_DIR=$work/cache TEGULA_CACHE_MB=64

fail() { echo "$0:${BASH_LINENO[-2]}: $*" >&2 && exit 1; }

# exits STATUS PATTERN ARGS...: the program ends so, and a line of its output or messages matches.
exits() {
  local status=0
  "$program" "${@:3}" >output 2>&1 || status=$?
  ((status == $1)) || fail "the status is $status: $(cat output)"
  [[ -z $2 ]] || grep -qE -- "$2" output || fail "no line matches '$2': $(cat output)"
}
says() { exits 0 "$@"; }
holds() { grep -qaF -- "$2" "$1" || fail "$1 lacks $2"; }
# ends FILE TYPE NUMBERS: the file's last words, as od reads them.
ends() {
  local words found
  read -ra words <<<"$3"
  found=$(tail -c $((${#words[@]} * ${2:1})) "$1" | od -An -v -t "$2" | xargs)
  [[ $found == "$3" ]] || fail "$1 ends with $found"
}

# npy FILE TYPE SHAPE BYTES
npy() { printf "\x93NUMPY\1\0\x76\0%-117s\n$4" "{'descr': '$2', 'fortran_order': False, 'shape': ($3)}" >"$1"; }
# ones FILE NAME:SHAPE...: safetensors of fp32 ones.
ones() {
  local file=$1 header='' bytes=0 tensor shape size
  for tensor in "${@:2}"; do
    shape=${tensor#*:}
    size=$((4 * ${shape//,/*}))
    header+=",\"${tensor%:*}\":{\"dtype\":\"F32\",\"shape\":[$shape],\"data_offsets\":[$bytes,$((bytes += size))]}"
  done
  printf '\0\2\0\0\0\0\0\0%-512s' "{${header:1}}" >"$file"
  printf '\0\0\x80\x3f%.0s' $(seq $((bytes / 4))) >>"$file"
}

says '^tegula [0-9]+\.[0-9]+' --version
says 'label' --help
says 'cpu' devices
exits 2 'unheard' unheard
exits 1 'absent' label absent

npy row.npy '|u1' 1,8 '\5\5\0\5\0\0\3\3'
says '^3 components$' label row.npy --device cpu --time --out labels.npy
ends labels.npy d4 '1 1 0 4 0 0 7 7'
says '^2 components$' label - --threshold 3 --device auto --out labels.safetensors <row.npy
holds labels.safetensors '"sizes"'
says '^1 components$' label row.npy --fill-holes 1 --remove-specks 2 --out labels.png
says '^1 components$' label labels.png

says '^5 3$' histogram row.npy
says '' histogram row.npy --out counts.txt
holds counts.txt '3 2'
printf '\377\377' | says '' histogram - --out counts.npy
ends counts.npy d8 '0 2'
says '' histogram row.npy --out counts.safetensors
holds counts.safetensors '"counts"'

ones layer.safetensors x:3 table:8
says '' rzlinear --in layer.safetensors --out y.safetensors --features 2 --chunk 2x2 --hash 7,0,0,0,3,0,0,0 --scale 5 --tf32
ends y.safetensors f4 '15 15'
holds y.safetensors '"7,0,0,0,3,0,0,0"'
ones layer.safetensors x:3 table:8 bias:2 grad_y:2
says '' rzlinear --in layer.safetensors --out y.safetensors --chunk 2x2 --no-tf32
for name in y grad_x grad_table grad_bias; do holds y.safetensors "\"$name\""; done

ones qkv.safetensors {q,k,v}:1,1,2,128
says '' attention --in qkv.safetensors --out out.safetensors --tau 0.5 --scale 0.125
ends out.safetensors f4 '1 1'

cp "$here/stored/kernels.py" .
ones x.safetensors x:4
scale=(kernels.py:scale --grid 'cdiv(n,BLOCK),1,1' --in x.safetensors n=3 factor=2.5)
says '' run "${scale[@]}" --bucket n --time --out out.safetensors num_warps=2 num_stages=2 num_copy_warps=0
ends out.safetensors f4 '2.5 2.5 2.5 1'
says '' run "${scale[@]}" --check 0.001

mkdir imports
echo 'from triton.language import constexpr; BASE = constexpr(10)' >imports/elsewhere.py
cat >k.py <<'END'
import triton, triton.language as tl
from elsewhere import BASE
EXTRA = tl.constexpr(0)
@triton.jit
def fill(out, TYPE: tl.constexpr, pair):
    tl.device_assert(pair[0] > 0, "not positive")
    tl.store(out, (BASE + EXTRA + pair[1]).to(TYPE))
END
npy one.npy '<i4' 1, '\0\0\0\0'
fill=(k.py:fill --grid 1 out=@one.npy TYPE=tl.int32 pair.0=0 pair.1=2 --path imports --global EXTRA=100)
says '' run "${fill[@]}" --out out.safetensors
ends out.safetensors d4 112
exits 1 'not positive' run "${fill[@]}" --debug
TEGULA_DEBUG=1 exits 1 'not positive' run "${fill[@]}"

product=(kernels.py:product 'a=*fp16' 'b=*fp16' 'out=*fp32' K=256)
says 'product' emit "${product[@]}" --as ir --device cpu
says 'wgmma' emit "${product[@]}" --as cuda --arch sm_90
TEGULA_DOT=mma says 'mma\.sync' emit "${product[@]}"
says 'sm_80' explain "${product[@]}" --arch sm_80
says '^1 of 1 kernels usable$' check k.py --path imports --arch sm_90
sed s/tl.store/tl.unheard/ k.py >faulty.py
exits 1 '^0 of 1 kernels usable$' check faulty.py --path imports
says 'TL_KERNEL\(product' port kernels.py
says '' port k.py:fill --path imports --arch sm_90 --global EXTRA=77 --out k.cpp
holds k.cpp 77

recordings=$here/../../recordings/format-1
says 'square_tile' replay "$recordings" --device cpu
says 'square_tile' replay "$recordings"/square_tile-*.launch --source "$recordings/.."
says '__global__' emit "$recordings"/shifted-*.launch

says 'product' bundle --list "$here/stored/kernels.bundle"

# The emulator stands in for the driver and NVRTC.
export TEGULA_CUDA_DRIVER=$emulator TEGULA_NVRTC=$emulator TEGULA_DEVICE=cuda
says '' emit "${scale[@]}" --as ptx --out k.ptx
says '' emit "${scale[@]}" --as cubin --device cuda:0 --out k.cubin
[[ -s k.ptx && -s k.cubin ]] || fail "nothing was emitted"
exits 1 'scale' run "${scale[@]}" --no-compile
TEGULA_NO_COMPILE=1 exits 1 'scale' run "${scale[@]}"
says '' run "${scale[@]}" --device cuda BLOCK=64
says 'scale' cache
says 'scale' bundle --out k.bundle scale
says '' cache clear
says '' cache --clear
exits 1 '' bundle --out k.bundle
says '' run "${scale[@]}" BLOCK=64 --no-compile --bundle k.bundle --out out.safetensors
ends out.safetensors f4 '2.5 2.5 2.5 1'
TEGULA_BUNDLE=k.bundle says '' run "${scale[@]}" BLOCK=64 --no-compile

# The recorder runs only where there is PyTorch, so this reads its flags from its help.
if command -v python3 >/dev/null; then
  python3 "$here/../../../tools/record.py" --help >output
  for flag in --out --pin --config --seed-above --most --no-time -m; do holds output "  $flag "; done
fi
