// From the tile to the output. Element i of a run is gathered from the tile's byte
//
//   run.byte + i / period * period_bytes + (a table's entry for i % period)
#pragma once

#include <kstudy/ops/permute/place.hpp>

namespace kstudy::ops::detail::permutation {

struct alignas(8) Run {
  unsigned start;  // in the output, from the sector in which that begins
  unsigned byte;   // in the tile
};

template <unsigned Threads, class T>
__device__ __forceinline__ void list_runs(Run* runs, const T* out, const Plan<T>& plan,
                                          const Place& at) {
  const unsigned corner = misalignment(out, 0, sector_length<T>) + at.out;
  // Each table starts at another thread, so that short ones are filled side by side.
#pragma unroll 1
  for (unsigned r = threadIdx.x ^ Threads / 2; r < at.runs; r += Threads) {
    const Offsets run = plan.runs(r);
    runs[r] = {corner + static_cast<unsigned>(run.wide), run.narrow * unsigned{sizeof(T)}};
  }
}

// A vector can start anywhere in a period, and lanes are a vector apart. In a plain table they
// would crowd into a few banks, so this one is kept in overlapping windows of odd length. With
// vectors of 4:
//
//   (spare) | 0 1 2 3 4 5 6 | 4 5 6 7 8 9 10 | 8 9 10 11 12 13 14 | ...
//
// For small elements an entry is a pair for Tile::read_pairs: its high half repeats the next entry.
template <class T>
struct PeriodTable {
  static constexpr unsigned length = Vector<T>::length, window = 2 * length - 1;
  static constexpr bool in_pairs = sizeof(T) < 4;
  using Entry = Bits<in_pairs ? 4 : 2>;

  Entry entries[(max_period / length + 2) * window];

  static __device__ __forceinline__ unsigned index(unsigned phase) {
    return (phase / length + 1) * window + phase % length;
  }

  template <unsigned Threads>
  __device__ __forceinline__ void fill(const Plan<T>& plan, const Place& at) {
#pragma unroll 1
    for (unsigned i = Threads - 1 - threadIdx.x; i < plan.period.value + length - 1; i += Threads) {
      const std::uint16_t byte = (at.origin + plan.in_run(at.first_in_run + i).narrow) * sizeof(T);
      const auto put = [&](unsigned entry) {
        std::uint16_t* const halves = reinterpret_cast<std::uint16_t*>(entries + entry);
        halves[0] = byte;
        if constexpr (in_pairs) halves[-1] = byte;
      };
      put(index(i));
      if (i % length != length - 1) put(index(i) - window + length);
    }
  }

  // The tile's byte for one element of the first run.
  __device__ __forceinline__ unsigned byte(const Plan<T>& plan, unsigned along) const {
    const unsigned periods = plan.period.divide(along), phase = along - periods * plan.period.value;
    return periods * plan.period_bytes + static_cast<std::uint16_t>(entries[index(phase)]);
  }

  // The vector that starts at element `along` of a run.
  __device__ __forceinline__ Vector<T> gather(const Tile<T>& tile, const Plan<T>& plan, Run run,
                                              unsigned along) const {
    constexpr unsigned both_halves = 0x10001;
    if constexpr (in_pairs) {
      if (plan.period.value == 1) {  // evenly spaced, so there is no need to look each up
        const unsigned step = plan.period_bytes;
        const unsigned first =
            run.byte + static_cast<std::uint16_t>(entries[window]) + along * step;
        const unsigned pair = first * both_halves + (step << 16);
        return tile.read_pairs([&](unsigned j) { return pair + j * both_halves * step; });
      }
    }
    const unsigned periods = plan.period.divide(along);
    const unsigned base = run.byte + periods * plan.period_bytes;
    const Entry* const entry = entries + index(along - periods * plan.period.value);
    if constexpr (in_pairs) {
      return tile.read_pairs([&](unsigned j) { return base * both_halves + entry[j]; });
    } else {
      Vector<T> vector{};
#pragma unroll
      for (unsigned j = 0; j < length; ++j) vector.set(j, tile.at_byte(base + entry[j]));
      return vector;
    }
  }
};

// A block stores the sectors that begin in its runs, if it has all of their elements.
//
//   sectors   |       |       |       |       |
//   a run          r r r r r r r r r r r h h h      h is the halo
//   stored             # # # # # # # # # # # #
template <unsigned Threads, class T>
__device__ __forceinline__ void store_sectors(T* out, const Tile<T>& tile, const Run* runs,
                                              const PeriodTable<T>& table, const Plan<T>& plan,
                                              const Place& at) {
  constexpr unsigned sector = sector_length<T>;
  const unsigned slots = at.runs * plan.run_slots.value;
  const unsigned end = at.run_length + min(at.after, sector - 1);
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < slots; i += Threads) {
    const unsigned r = plan.run_slots.divide(i), slot = i - r * plan.run_slots.value;
    const Run run = runs[r];
    const unsigned head = -run.start % sector, along = head + slot * Vector<T>::length;
    if (head + (slot / 2 + 1) * sector > end) continue;
    store(out + (run.start + along), table.gather(tile, plan, run, along));
  }
}

// The elements at either end of a run whose sector no block has whole. Each gets a thread, so that
// one instruction stores them all: the cache is slow to take a sector in many parts.
template <unsigned Threads, class T>
__device__ __forceinline__ void store_ends(T* out, const Tile<T>& tile, const Run* runs,
                                           const PeriodTable<T>& table, const Plan<T>& plan,
                                           const Place at) {
  constexpr unsigned sector = sector_length<T>;
  const bool heads = at.before < sector - 1, tails = at.after < sector - 1;
  const unsigned lanes = heads && tails ? 2 * sector : sector;  // for each run
  const unsigned from_end = threadIdx.x % sector;
  const bool is_tail = !heads || (threadIdx.x & (lanes - 1)) >= sector;
  if ((!heads && !tails) || from_end >= at.run_length) return;

  const unsigned along = is_tail ? at.run_length - 1 - from_end : from_end;
  const unsigned byte = table.byte(plan, along);
#pragma unroll 2
  for (unsigned r = threadIdx.x / lanes; r < at.runs; r += Threads / lanes) {
    const Run run = runs[r];
    const unsigned index = run.start + along, in_sector = index % sector;
    const bool begins_before = in_sector > at.before + along;
    const bool ends_after = in_sector + from_end + at.after < sector - 1;
    if (is_tail ? ends_after && !begins_before : begins_before) {
      out[index] = tile.at_byte(run.byte + byte);
    }
  }
}

}  // namespace kstudy::ops::detail::permutation
