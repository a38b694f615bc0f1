// Many blocks in one launch, on NVIDIA: each posts its result in a mailbox and is gone, and one
// more block collects the mail as it comes. Mail says by itself that it has arrived, so there is no
// fence and no ticket: one trip to the cache lies between the last load and the result, instead of
// three.
//
// Only the collector waits, for blocks that never do, so the grid finishes in whatever order its
// blocks start, given room for two at a time.
#pragma once

#include "block.hpp"

namespace tuned_reduction {

// An 8-byte access is never torn, so each word carries a flag above its 32 bits of the result.
// All zeros is an empty mailbox.
struct alignas(16) Mailbox {
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;
  std::uint64_t low, high;
};

template <class A>
__device__ __forceinline__ void post(Mailbox* mailbox, A result) {
  std::uint32_t halves[2] = {};
  __builtin_memcpy(halves, &result, sizeof(A));
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(mailbox),
               "l"(Mailbox::flag | halves[0]), "l"(Mailbox::flag | halves[1])
               : "memory");
}

// Waits for a result, and leaves the mailbox empty for the next launch.
template <class A>
__device__ __forceinline__ A take(Mailbox* mailbox) {
  Mailbox mail;
  do {
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(mail.low), "=l"(mail.high)
                 : "l"(mailbox)
                 : "memory");
  } while ((mail.low & mail.high & Mailbox::flag) == 0);
  *mailbox = {};

  const std::uint32_t halves[2] = {static_cast<std::uint32_t>(mail.low),
                                   static_cast<std::uint32_t>(mail.high)};
  A result;
  __builtin_memcpy(&result, halves, sizeof(A));
  return result;
}

// The second bound holds the compiler to 64 registers, so that two blocks of 512 fit on a unit.
template <class T, class Op, unsigned Threads, unsigned Items>
__global__ __launch_bounds__(Threads, 1024 / Threads) void collector(kstudy::Reduced<T, Op>* out,
                                                                     Input<T> input, unsigned span,
                                                                     Mailbox* mailboxes) {
  using A = Total<T, Op>;
  if (blockIdx.x != 0) {
    const unsigned share = blockIdx.x - 1;
    const A mine = fold_block<Op, Threads>(fold_share<Op, Threads, Items>(input, share, span));
    if (threadIdx.x == 0) post(mailboxes + share, mine);
    return;
  }

  // Mail is taken in a fixed order, so a float sum has the same bits every time.
  GrandTotal<T, Op> total{Op::template identity<A>};
#pragma unroll 1
  for (unsigned share = threadIdx.x; share < gridDim.x - 1; share += Threads) {
    total = Op{}(total, GrandTotal<T, Op>{take<A>(mailboxes + share)});
  }
  total = fold_block<Op, Threads>(total);
  if (threadIdx.x == 0) *out = to_result<T, Op>(total);
}

template <class Op, unsigned Threads, unsigned Items, class T>
void launch_many_blocks(kstudy::Reduced<T, Op>* out, const Input<T>& input, kstudy::Gpu& gpu) {
  constexpr std::size_t max_scratch_bytes = 1 << 20;
  const unsigned span =
      share_span<Threads, Items>(input.vector_count, max_scratch_bytes / sizeof(Mailbox), gpu);
  const unsigned shares = kstudy::ceil_div(input.vector_count, span);
  hipLaunchKernelGGL((collector<T, Op, Threads, Items>), shares + 1, Threads, 0, gpu.stream, out,
                     input, span, gpu.scratch<Mailbox>(shares));
}

}  // namespace tuned_reduction
