// The groups that do not depend on the wave: a block and a grid, and the type that holds any group.
#pragma once

#include <emulator/prelude.h>

namespace cooperative_groups {
namespace details {

using kstudy::emulator::LaneMask;

__device__ inline unsigned long long flat_index(uint3 index, dim3 sides) {
  return (1ULL * index.z * sides.y + index.y) * sides.x + index.x;
}
__device__ inline unsigned long long volume(dim3 sides) {
  return 1ULL * sides.x * sides.y * sides.z;
}

// One thread of each party calls this. The arrivals add up to 2^31, so the top bit flips with the
// last, and the word is ready for the next time.
template <kstudy::emulator::Scope Where>
__device__ void meet(unsigned* word, bool is_first, unsigned parties) {
  using kstudy::emulator::Atomic;
  __kstudy_fence(Where);
  const unsigned old =
      kstudy::emulator::add<Where>(word, is_first ? (1U << 31) - (parties - 1) : 1U);
  while ((old ^ kstudy::emulator::atomic<Atomic::load, Where>(word, 0U)) >> 31 == 0) {
  }
  __kstudy_fence(Where);
}

}  // namespace details

class thread_block {
 public:
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned thread_rank() { return details::flat_index(threadIdx, blockDim); }
  static __device__ unsigned num_threads() { return details::volume(blockDim); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ bool is_valid() { return true; }
};

class grid_group {
 public:
  static __device__ void sync() {
    if (!is_valid()) __kstudy_trap("waits for the grid outside a cooperative launch", "");
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      details::meet<kstudy::emulator::Scope::device>(arrivals(), block_rank() == 0, num_blocks());
    }
    __syncthreads();
  }
  static __device__ bool is_valid() { return arrivals() != nullptr; }
  static __device__ unsigned long long block_rank() {
    return details::flat_index(blockIdx, gridDim);
  }
  static __device__ unsigned long long num_blocks() { return details::volume(gridDim); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 group_dim() { return gridDim; }

 private:
  static __device__ unsigned* arrivals() {
    return reinterpret_cast<unsigned*>(__kstudy_special(kstudy::emulator::Special::grid_barrier));
  }
};

// A block, a grid, or some lanes of one wave.
class thread_group {
 public:
  __device__ thread_group(thread_block) : kind_(Kind::block) {}
  __device__ thread_group(grid_group) : kind_(Kind::grid) {}
  __device__ explicit thread_group(details::LaneMask lanes) : kind_(Kind::lanes), lanes_(lanes) {}

  __device__ void sync() const {
    if (kind_ == Kind::lanes) __syncwarp(lanes_);
    if (kind_ == Kind::block) thread_block::sync();
    if (kind_ == Kind::grid) grid_group::sync();
  }
  __device__ unsigned long long thread_rank() const {
    if (kind_ == Kind::lanes) return __popcll(lanes_ & __lanemask_lt());
    return kind_ == Kind::block ? thread_block::thread_rank() : grid_group::thread_rank();
  }
  __device__ unsigned long long num_threads() const {
    if (kind_ == Kind::lanes) return __popcll(lanes_);
    return kind_ == Kind::block ? thread_block::size() : grid_group::size();
  }
  __device__ unsigned long long size() const { return num_threads(); }
  __device__ bool is_valid() const { return kind_ != Kind::grid || grid_group::is_valid(); }

  // The group's lanes in the caller's wave.
  __device__ details::LaneMask lanes() const { return lanes_; }

 private:
  enum class Kind { lanes, block, grid } kind_;
  details::LaneMask lanes_ = -1;
};

// CUDA wants this memory for tiles of several waves, which here bring their own.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
__device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}
__device__ inline grid_group this_grid() { return {}; }

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}
template <class Group>
__device__ void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__device__ auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <class Group>
__device__ auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class Call, class... Argument>
__device__ void invoke_one(const Group& group, Call&& call, Argument&&... arguments) {
  if (group.thread_rank() == 0) call(static_cast<Argument&&>(arguments)...);
}

}  // namespace cooperative_groups
