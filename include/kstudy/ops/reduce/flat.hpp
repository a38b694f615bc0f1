// A reduction of a whole array in one launch, whatever its size. Small inputs take as long as their
// chain of trips to memory, so it is kept short; large ones are read once, in order, in 16-byte
// vectors.
#pragma once

#include <kstudy/ops/reduce/flat/block.hpp>
#if defined(__CUDACC__) && !defined(__HIP__)
#include <kstudy/ops/reduce/flat/collector.hpp>
#else
#include <kstudy/ops/reduce/flat/last_block.hpp>
#endif

namespace kstudy::ops::detail::reduction {

// A block loads 64 KiB at a time. On an H100 no other block or number of items did better than tie
// at 2^20 or 2^30, and those with less lose up to 13% at 2^30. With 16 KiB a block the results come
// too fast to combine.
template <class Op, unsigned Threads = 512, unsigned Items = 8, class T>
Status reduce_flat(Reduced<T, Op>* out, const T* in, std::size_t count, const Scratch& scratch,
                   Stream stream) {
  const Input<T> input = split(in, count);
  if (input.vector_count <= Threads * Items) {
    return launch(one_block<T, Op, Threads, Items>, 1, Threads, stream, out, input);
  }
  return launch_many_blocks<Op, Threads, Items>(out, input, scratch, stream);
}

}  // namespace kstudy::ops::detail::reduction
