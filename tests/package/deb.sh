#!/usr/bin/env bash
# The .deb's fields and contents. It is unpacked here, and never installed.
# shellcheck source=tests/package/common.sh
source "$(dirname -- "$0")/common.sh"
require dpkg dpkg-deb dpkg-shlibdeps file

umask 077
"$cpack" --config "$build/CPackConfig.cmake" -G DEB -B packed
deb=packed/tegula_${version}_$(dpkg --print-architecture).deb

expect tegula dpkg-deb --field "$deb" Package
expect "$version" dpkg-deb --field "$deb" Version
expect "The Tegula project" dpkg-deb --field "$deb" Maintainer
dpkg-deb --field "$deb" Depends | tr ',' '\n' | awk '{print $1}' >depends
grep -x libc6 depends && grep -x 'libstdc++6' depends || fail "it does not depend on the C and C++ libraries"
expect_none "other dependencies" grep -vxE 'libc6|libstdc\+\+6|libgcc-s1|libpng.*|zlib1g' depends
expect "libtegula ${version%%.*} tegula (>= $version)" dpkg-deb --info "$deb" shlibs
dpkg-deb --info "$deb" postinst | grep ldconfig || fail "it does not run ldconfig"

dpkg-deb --contents "$deb" >contents
expect_none "files that are not root's, under /usr, and for all to read" \
  grep -vE '^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root .* \./usr/' contents
dpkg-deb --extract "$deb" root
for name in "libtegula.so" "libtegula.so.${version%%.*}" tegula.pc tegulaConfig.cmake tegulaConfigVersion.cmake LICENSE; do
  [[ -e $(find root/usr -name "$name") ]] || fail "$name is missing"
done
diff -r "$here/../../include" root/usr/include
root/usr/bin/tegula --version | grep -F "$version" || fail "the program does not give its version"
