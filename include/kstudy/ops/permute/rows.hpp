// From the source to the tile: each row is copied as it lies, in the aligned vectors that cover it.
#pragma once

#include <kstudy/ops/permute/place.hpp>

namespace kstudy::ops::detail::permutation {

struct alignas(8) Row {
  unsigned first_vector;  // from Plan::vectors
  std::uint16_t first_slot, vectors;
};

// Also copies the vectors that cross an end of the source, and leaves them out of their rows.
template <unsigned Threads, class T>
__device__ __forceinline__ void list_rows(Row* rows, const Tile<T>& tile, const T* source,
                                          const Plan<T>& plan, const Place& at) {
  constexpr unsigned length = Vector<T>::length;
  const unsigned lead = misalignment(source, 0, length);
  const unsigned end_of_whole = static_cast<std::uint64_t>(lead + plan.source_count) / length;
#pragma unroll 1
  for (unsigned r = threadIdx.x; r < at.rows; r += Threads) {
    const Offsets row = plan.rows(at.first_row + r);
    const std::uint64_t start = lead + at.source + row.wide;
    unsigned first = start / length, end = (start + at.row_length + length - 1) / length;
    const unsigned to_slot = (at.origin + row.narrow) / length - first;
#pragma unroll 1
    while (length != 1 && first != end && (end > end_of_whole || (first == 0 && lead != 0))) {
      const unsigned vector = end > end_of_whole ? --end : first++;
      const std::int64_t index = std::int64_t{vector} * length - lead;
      tile.write(vector + to_slot, load_clipped(source, index, plan.source_count));
    }
    rows[r] = {first, static_cast<std::uint16_t>(first + to_slot),
               static_cast<std::uint16_t>(end - first)};
  }
}

template <unsigned Threads, unsigned Items, class T>
__device__ __forceinline__ void load_rows(const Tile<T>& tile, const Row* rows, const Plan<T>& plan,
                                          const Place& at) {
  Vector<T> loaded[Items];  // all in flight before the first is used
  unsigned slots[Items];
  bool needed[Items];
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    // Threads past the last row stay on it, and so are past its last vector.
    const unsigned i = item * Threads + threadIdx.x;
    const unsigned r = min(plan.row_slots.divide(i), at.rows - 1);
    const unsigned k = i - r * plan.row_slots.value;
    const Row row = rows[r];
    needed[item] = k < row.vectors;
    slots[item] = row.first_slot + k;
    const std::size_t vector = row.first_vector + k;
    if (needed[item]) loaded[item] = load(plan.vectors + vector * Vector<T>::length);
  }
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    if (needed[item]) tile.write(slots[item], loaded[item]);
  }
}

}  // namespace kstudy::ops::detail::permutation
