// No copies and no device buffers: the kernel reads and writes pinned host memory itself. Both
// directions of the link are busy at once, but in requests no longer than a row of the tile.
#include <kstudy/streams.hpp>

#include "tile_kernels.hpp"

namespace {

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  // Memory from hipHostMalloc has the same address on the device as on the host.
  transpose<Shared::fixed>(p.out, p.in, p.rows, p.cols, gpu.stream);
}

}  // namespace

KSTUDY_VARIANT(streams, zero_copy, launch, "The kernel works on host memory in place");
