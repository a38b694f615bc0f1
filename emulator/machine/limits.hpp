// The emulated device: an H100's limits at 32 lanes, an MI300's at 64.
#pragma once

#include <algorithm>
#include <cstddef>

#include "emulator/checks/findings.hpp"

namespace kstudy::emulator {

struct Limits {
  static constexpr unsigned block_threads = 1024;
  static constexpr unsigned resident_threads = 2048;
  static constexpr unsigned resident_blocks = 32;
  static constexpr Index3 block_sides{1024, 1024, 64};
  static constexpr Index3 grid_sides{2147483647, 65535, 65535};
  static constexpr std::size_t default_shared_bytes = std::size_t{48} * 1024;
  static constexpr unsigned modelled_compute_units = 132;  // for a launch that is counted

  unsigned wave_size = 32;
  unsigned compute_units = 4;  // few, so that persistent grids stay small
  // Until a program asks how many there are, its grids may count on as many as a real GPU has.
  unsigned assumed_compute_units = 0;
  bool has_told_its_units = false;

  // What a kernel can opt in to.
  std::size_t shared_bytes() const { return std::size_t{wave_size == 32 ? 227U : 64U} * 1024; }

  // On one compute unit.
  unsigned blocks_that_fit(unsigned threads, std::size_t shared) const {
    const unsigned whole_waves = (threads + wave_size - 1) / wave_size * wave_size;
    return std::min<std::size_t>({resident_threads / whole_waves, resident_blocks,
                                  shared_bytes() / std::max<std::size_t>(shared, 1)});
  }

  unsigned units_for_resident_blocks() const {
    return std::max(compute_units, has_told_its_units ? 0 : assumed_compute_units);
  }
};

}  // namespace kstudy::emulator
