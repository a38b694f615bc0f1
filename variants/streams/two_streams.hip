// Half the matrix on each of two streams, one with the static-shared kernel and one with the
// dynamic. The first half can come back while the second goes in, saving up to a quarter of the
// time.
#include <kstudy/streams.hpp>

#include "chunks.hpp"
#include "side_streams.hpp"
#include "tile_kernels.hpp"

namespace {

template <Shared Kind, class T>
void round_trip(const kstudy::Transpose<T>& p, const Chunk<T>& half, hipStream_t stream) {
  copy_in(p, half, stream);
  transpose<Kind>(half.out, half.in, half.rows, half.cols, stream);
  copy_out(p, half, stream);
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  static hipStream_t first = make_side_stream();
  static hipStream_t second = make_side_stream();
  const std::vector<Chunk<T>> halves = cut(p, 2, gpu);

  wait_for(first, gpu.stream);  // the input is ready only when gpu.stream gets here
  wait_for(second, gpu.stream);
  if (!halves.empty()) round_trip<Shared::fixed>(p, halves[0], first);
  if (halves.size() > 1) round_trip<Shared::dynamic>(p, halves[1], second);
  wait_for(gpu.stream, first);  // the caller waits for gpu.stream alone
  wait_for(gpu.stream, second);
}

}  // namespace

KSTUDY_VARIANT(streams, two_streams, launch, "Half the matrix on each of two streams");
