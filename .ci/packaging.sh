#!/usr/bin/env bash
# packaging.sh BUILD: makes the source archive, builds it as another project's subproject, installs
# it, removes the sources and the build, moves the installation, and uses what is left.
# It does the same with the kernel library alone.
set -euo pipefail
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "packaging.sh failed at: $BASH_COMMAND" >&2' ERR
export XDG_CACHE_HOME=$work/cache

meson dist -C "$build" --no-tests --allow-dirty
mkdir -p "$work/parent/subprojects/kstudy"
tar -xf "$build"/meson-dist/kstudy-*.tar.xz -C "$work/parent/subprojects/kstudy" --strip-components=1
commit=$(git -C "$(dirname "$0")" rev-parse HEAD)
cd "$work"

# With no package in sight, since the library needs none.
PKG_CONFIG_LIBDIR=/nonexistent meson setup library-build parent/subprojects/kstudy -Dharness=false \
  --prefix "$work/library-prefix" --libdir lib
meson install -C library-build --quiet
mv library-prefix library
test ! -e library/bin
cp -r parent/subprojects/kstudy/tests/library application
PATH=$PATH:/usr/local/cuda/bin cmake -S application -B application/build -G Ninja \
  -DCMAKE_PREFIX_PATH="$work/library" -DCMAKE_CUDA_ARCHITECTURES=80
cmake --build application/build
read -ra flags < <(PKG_CONFIG_PATH=library/lib/pkgconfig pkg-config --cflags kstudy)
hipcc "${flags[@]}" --offload-arch=gfx90a -Wall -Wextra -Werror -x hip -c application/calls.cu

cat > parent/meson.build <<'MESON'
project('parent', 'cpp', default_options: ['optimization=2', 'debug=false',
  'pkgconfig.relocatable=true'])
subproject('kstudy')
dependency('kstudy')
test('mine', find_program('kstudy'), timeout: 300,
  args: ['run', '--backend', 'cpu', '--with', files('mine.hip'), '--variant', 'mine'])
MESON
sed 's/(transpose, naive,/(transpose, mine,/' \
  parent/subprojects/kstudy/variants/transpose/naive.hip > parent/mine.hip
# What follows runs only on the emulator, and .ci/run has built the GPU back ends already.
meson setup parent/build parent --prefix "$work/prefix" -Dkstudy:amd=disabled -Dkstudy:nvidia=disabled
ninja -C parent/build -j "$(nproc)"
meson test -C parent/build --print-errorlogs
meson install -C parent/build --quiet
rm -rf parent
mv prefix 'moved here'

PATH="$work/moved here/bin:$PATH"
kstudy --version | grep "$commit"
kstudy new reduction mine
kstudy run --with mine.hip --shape 1000 --backend cpu --json report.json
grep -q '"variant": "mine"' report.json
grep -q '__syncthreads' report.json  # a built-in variant's line, from the installed copy
echo '__global__ void k() { printf("ran"); } int main() { k<<<1, 1>>>(); }' > program.cu
test "$(kstudy check program.cu)" = ran
test -f 'moved here/share/kstudy/report.schema.json'
headers=$(PKG_CONFIG_PATH=$(dirname "$work/moved here"/lib*/{,*/}pkgconfig/kstudy.pc | paste -sd:) \
  pkg-config --variable=includedir kstudy)
test -f "${headers//\\/}/kstudy/transpose.hpp"
echo 'The archive, the subproject, the moved installation and the library alone work.'
