// Tiles whose size is a constant: part of one wave, or several waves.
#pragma once

#include <emulator/groups/lanes.h>

namespace cooperative_groups {
namespace details {

template <unsigned Size>
class TileInWave : public coalesced_group {
 public:
  __device__ TileInWave(unsigned meta_rank, unsigned meta_size)
      : coalesced_group(first_lanes << first_lane(), meta_rank, meta_size) {}

  static __device__ unsigned thread_rank() { return __lane_id() % Size; }

  template <class T>
  __device__ T shfl(T value, int rank) const {
    return __shfl_sync(lanes(), value, rank, Size);
  }
  template <class T>
  __device__ T shfl_up(T value, unsigned distance) const {
    return __shfl_up_sync(lanes(), value, distance, Size);
  }
  template <class T>
  __device__ T shfl_down(T value, unsigned distance) const {
    return __shfl_down_sync(lanes(), value, distance, Size);
  }
  template <class T>
  __device__ T shfl_xor(T value, unsigned rank_bits) const {
    return __shfl_xor_sync(lanes(), value, rank_bits, Size);
  }
  __device__ LaneMask ballot(int predicate) const { return lanes_where(predicate) >> first_lane(); }

 private:
  static constexpr LaneMask first_lanes = ~0ULL >> (64 - Size);
  static __device__ unsigned first_lane() { return __lane_id() / Size * Size; }
};

template <unsigned Size>
class TileOfWaves {
 public:
  static constexpr unsigned waves = Size / warpSize;

  // Every thread of `parent` must make its tile.
  template <class Parent>
  __device__ TileOfWaves(unsigned meta_rank, unsigned meta_size, const Parent& parent)
      : meta_rank_(meta_rank), meta_size_(meta_size) {
    parent.sync();
    if (thread_rank() == 0) *slots<unsigned, 1, TileOfWaves>() = 0;
    parent.sync();
  }

  static __device__ unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  __device__ unsigned meta_group_rank() const { return meta_rank_; }
  __device__ unsigned meta_group_size() const { return meta_size_; }

  static __device__ void sync() {
    __syncwarp();
    if (__lane_id() == 0) {
      meet<kstudy::emulator::Scope::block>(slots<unsigned, 1, TileOfWaves>(), thread_rank() == 0,
                                           waves);
    }
    __syncwarp();
  }

  // Lane `lane` of each wave gives its value, and every thread gets `use(values of the waves)`.
  template <class T, class Use>
  static __device__ auto exchange(T value, unsigned lane, Use use) {
    T* values = slots<T, waves>();
    if (__lane_id() == lane) values[thread_rank() / warpSize] = value;
    sync();
    const auto result = use(values);
    sync();
    return result;
  }

  template <class T>
  __device__ T shfl(T value, unsigned rank) const {
    return exchange(value, rank % warpSize,
                    [=](const T* values) { return values[rank % Size / warpSize]; });
  }
  __device__ int any(int predicate) const {
    return exchange(__any_sync(~0ULL, predicate), 0, [](const int* votes) {
      int found = 0;
      for (unsigned wave = 0; wave < waves; ++wave) found |= votes[wave];
      return found;
    });
  }
  __device__ int all(int predicate) const { return !any(!predicate); }

 private:
  // This tile's Count values in shared memory. Each Purpose has its own.
  template <class T, unsigned Count, class Purpose = void>
  static __device__ T* slots() {
    alignas(T) __shared__ char bytes[1024 / Size][Count * sizeof(T)];
    return reinterpret_cast<T*>(bytes[thread_block::thread_rank() / Size]);
  }

  unsigned meta_rank_;
  unsigned meta_size_;
};

template <unsigned Size>
using Tile = std::conditional_t<(Size > warpSize), TileOfWaves<Size>, TileInWave<Size>>;

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size>
class thread_block_tile<Size, void> : public details::Tile<Size> {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two");
  using Base = details::Tile<Size>;

 public:
  using Base::Base;
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
};

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  const unsigned rank = parent.thread_rank() / Size;
  const unsigned count = (parent.size() + Size - 1) / Size;
  if constexpr (Size > warpSize)
    return {rank, count, parent};
  else
    return {rank, count};
}

__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }

template <class Group, class Call, class... Argument>
__device__ auto invoke_one_broadcast(const Group& group, Call&& call, Argument&&... arguments) {
  std::decay_t<decltype(call(static_cast<Argument&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = call(static_cast<Argument&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
