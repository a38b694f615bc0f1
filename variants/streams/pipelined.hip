// Many chunks, and a stream for each stage: one chunk goes in while the last is transposed and the
// one before comes back. Both directions of the link are busy for all but one chunk's time.
#include <kstudy/streams.hpp>

#include "chunks.hpp"
#include "side_streams.hpp"
#include "tile_kernels.hpp"

namespace {

struct Stages {
  hipStream_t upload = make_side_stream();
  hipStream_t compute = make_side_stream();
  hipStream_t download = make_side_stream();
};

const Stages& stages() {
  static const Stages made_once{};
  return made_once;
}

// More chunks shorten the start and the end, when only one direction is busy, but each costs a few
// microseconds. On an H100, 32 chunks were fastest for 256 MiB, and the fewest tried for 4 MiB.
template <unsigned MostChunks, class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  const auto [upload, compute, download] = stages();
  const std::size_t mebibytes = p.rows * p.cols * sizeof(T) >> 20;
  const std::vector<Chunk<T>> chunks =
      cut(p, std::clamp<std::size_t>(mebibytes, 4, MostChunks), gpu);

  wait_for(upload, gpu.stream);  // the input is ready only when gpu.stream gets here
  for (const Chunk<T>& chunk : chunks) {
    copy_in(p, chunk, upload);
    wait_for(compute, upload);
    transpose<Shared::fixed>(chunk.out, chunk.in, chunk.rows, chunk.cols, compute);
    wait_for(download, compute);
    copy_out(p, chunk, download);
  }
  wait_for(gpu.stream, download);  // the caller waits for gpu.stream alone
}

}  // namespace

KSTUDY_VARIANT(streams, pipelined, launch<32>, "Chunks: copy in, kernel and copy out overlap");
KSTUDY_CONFIGURATION(streams, pipelined, "chunks=8", launch<8>);
KSTUDY_CONFIGURATION(streams, pipelined, "chunks=16", launch<16>);
KSTUDY_CONFIGURATION(streams, pipelined, "chunks=32", launch<32>);
KSTUDY_CONFIGURATION(streams, pipelined, "chunks=64", launch<64>);
KSTUDY_CONFIGURATION(streams, pipelined, "chunks=128", launch<128>);
