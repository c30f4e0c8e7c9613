#!/usr/bin/env bash
# The tarball works wherever it is unpacked.
# shellcheck source=tests/package/common.sh
source "$(dirname -- "$0")/common.sh"
require pkg-config tar

"$cpack" --config "$build/CPackConfig.cmake" -G TGZ -B packed
mkdir -p somewhere/else
tar -xzf "packed/tegula-$version-linux-$(uname -m).tar.gz" -C somewhere/else --strip-components=1
rm -rf packed
cmp "$here/../../LICENSE" somewhere/else/share/doc/tegula/LICENSE
check_prefix "$work/somewhere/else"
