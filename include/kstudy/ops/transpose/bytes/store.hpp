// A block stores the sectors of the output that end in its rows, so each column begins a little way
// up in the halo. A word of the output is cut from two words of the column. Six rows up:
//
//   column's rows    |-8 -7 -6 -5|-4 -3 -2 -1| 0  1  2  3| ..      negative ones are the halo's
//   output's words         |-6 -5 -4 -3|-2 -1  0  1| ..            the first begins a sector
#pragma once

#include <kstudy/ops/transpose/bytes/tile.hpp>

namespace kstudy::ops::detail::transposition::bytes {

// Bytes that are neighbours both in the tile and in the output.
struct alignas(8) Run {
  unsigned sector;       // with which it begins, from the output's first
  std::uint16_t byte;    // of the tile
  std::uint16_t length;  // an end that is longer than a sector lacks as much at its start
};

// A chain of columns can begin and end with part of a sector.
struct Runs {
  Run columns[max_width];
  Run ends[max_width];
  unsigned end_count;
};

// Returns how many columns there are.
__device__ __forceinline__ unsigned list_runs(Runs& runs, Columns tile, const Byte* out,
                                              const Plan& plan, Place at) {
  const Matrices& m = plan.matrices;
  const unsigned cols = min(plan.width, unsigned(m.cols.count()) - at.left);
  const unsigned below = m.rows.count() - at.top, height = min(plan.height, below);
#pragma unroll 1
  for (unsigned c = threadIdx.x; c < cols; c += blockDim.x) {
    const std::size_t start =
        misalignment(out, 0, sector) + m.matrices_out(at.matrix) + m.cols(at.left + c) + at.top;
    const unsigned shift = start % sector;
    const unsigned rest = (shift + height) % sector, link = m.chained.of(at.left + c);
    Run run;
    run.sector = start / sector;
    run.byte = 16 * tile.first_vector(c) + plan.halo - shift;
    run.length = shift + height - rest;

    Run end{};
    if (link == 0 && at.top == 0 && shift != 0) {
      end = {run.sector++, run.byte, static_cast<std::uint16_t>(sector + shift)};
      run.byte += sector;
      run.length -= sector;
    } else if (link + 1 == m.chained.size.value && height == below) {
      end = {run.sector + run.length / sector, static_cast<std::uint16_t>(run.byte + run.length),
             static_cast<std::uint16_t>(rest)};
    }
    if (end.length != 0) runs.ends[atomicAdd(&runs.end_count, 1U)] = end;
    runs.columns[c] = run;
  }
  return cols;
}

__device__ __forceinline__ void store_tile(Byte* out, Columns tile, const Runs& runs, unsigned cols,
                                           const Plan& plan) {
  Byte* const first_sector = out - misalignment(out, 0, sector);
#pragma unroll 2
  for (unsigned i = threadIdx.x; i < cols * plan.column_slots.value; i += blockDim.x) {
    const unsigned c = plan.column_slots.divide(i), along = 16 * (i - c * plan.column_slots.value);
    const Run run = runs.columns[c];
    const bool needed = along < run.length;
    const unsigned byte = needed ? run.byte + along : 0;  // a branch would cost a trip each time
    const uint4 bits =
        cut_vector<Byte>(tile.vectors[byte / 16], tile.vectors[(byte + 15) / 16], byte);
    if (needed) {
      store(first_sector + std::size_t{run.sector} * sector + along,
            Vector<Byte>{{bits.x, bits.y, bits.z, bits.w}});
    }
  }

  // One instruction stores each end: the cache is slow to take a sector in many parts.
  const unsigned lane = threadIdx.x % sector;
#pragma unroll 2
  for (unsigned e = threadIdx.x / sector; e < runs.end_count; e += blockDim.x / sector) {
    const Run end = runs.ends[e];
    if (lane < end.length && lane + sector >= end.length) {
      first_sector[std::size_t{end.sector} * sector + lane] = tile.byte(end.byte + lane);
    }
  }
}

}  // namespace kstudy::ops::detail::transposition::bytes
