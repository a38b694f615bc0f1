// Groups of any lanes of one wave. Their ranks count only the lanes that belong.
#pragma once

#include <emulator/groups/blocks.h>

namespace cooperative_groups {
namespace details {

// The lane of the member with this rank, by bisection.
__device__ inline unsigned lane_of(LaneMask lanes, unsigned rank) {
  unsigned lane = 0;
  for (unsigned step = warpSize / 2; step > 0; step /= 2) {
    lane += step * (unsigned(__popcll(lanes & ((1ULL << (lane + step)) - 1))) <= rank);
  }
  return lane;
}

}  // namespace details

class coalesced_group : public thread_group {
 public:
  __device__ explicit coalesced_group(details::LaneMask lanes, unsigned meta_rank = 0,
                                      unsigned meta_size = 1)
      : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

  __device__ void sync() const { __syncwarp(lanes()); }
  __device__ unsigned thread_rank() const { return __popcll(lanes() & __lanemask_lt()); }
  __device__ unsigned num_threads() const { return __popcll(lanes()); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned meta_group_rank() const { return meta_rank_; }
  __device__ unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    return __shfl_sync(lanes(), value, details::lane_of(lanes(), rank % size()));
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - (thread_rank() >= distance ? distance : 0));
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + (thread_rank() + distance < size() ? distance : 0));
  }

  __device__ int any(int predicate) const { return lanes_where(predicate) != 0; }
  __device__ int all(int predicate) const { return lanes_where(!predicate) == 0; }
  __device__ details::LaneMask ballot(int predicate) const {
    return by_rank(lanes_where(predicate));
  }
  template <class T>
  __device__ details::LaneMask match_any(T value) const {
    return by_rank(lanes_with(value));
  }
  template <class T>
  __device__ details::LaneMask match_all(T value, int& same) const {
    same = lanes_with(value) == lanes();
    return by_rank(lanes()) * same;
  }

  // The lanes of the members that agree with the caller. On 64 lanes the mask of the lower 32 is
  // read as the whole wave, hence the `&`.
  template <class T>
  __device__ details::LaneMask lanes_with(T value) const {
    return __match_any_sync(lanes(), value) & lanes();
  }

 protected:
  __device__ details::LaneMask lanes_where(int predicate) const {
    return __ballot_sync(lanes(), predicate) & lanes();
  }

 private:
  __device__ details::LaneMask by_rank(details::LaneMask chosen) const {
    details::LaneMask ranks = 0;
    unsigned rank = 0;
    for (details::LaneMask rest = lanes(); rest != 0; rest &= rest - 1) {
      ranks |= details::LaneMask((chosen & rest & -rest) != 0) << rank++;
    }
    return ranks;
  }

  unsigned meta_rank_;
  unsigned meta_size_;
};

__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Label>
__device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const details::LaneMask lanes = parent.lanes_with(label);
  const details::LaneMask first = lanes & -lanes;
  const details::LaneMask firsts =
      __ballot_sync(parent.lanes(), first == __lanemask_eq()) & parent.lanes();
  return coalesced_group(lanes, __popcll(firsts & (first - 1)), __popcll(firsts));
}

__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const details::LaneMask lanes = parent.lanes_with(predicate);
  if (lanes == parent.lanes()) return coalesced_group(lanes);
  return coalesced_group(lanes, predicate, 2);
}

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > warpSize || (size & (size - 1)) != 0) {
    __kstudy_trap("asks tiled_partition for a size that is not a power of two within a wave", "");
  }
  const details::LaneMask lanes = parent.lanes();
  const unsigned first = __popcll(lanes & __lanemask_lt()) / size * size;
  const unsigned long long from_first = ~0ULL << details::lane_of(lanes, first);
  const unsigned long long to_last = ~(~1ULL << details::lane_of(lanes, first + size - 1));
  return coalesced_group(lanes & from_first & to_last, unsigned(parent.thread_rank()) / size,
                         (unsigned(parent.size()) + size - 1) / size);
}

}  // namespace cooperative_groups
