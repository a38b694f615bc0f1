// The emulated device. Where AMD and NVIDIA differ, the stricter limit holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace kstudy::emulator {

inline constexpr int compute_units = 4;  // few, so that persistent grids stay small
inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_resident_threads = 2048;
inline constexpr unsigned max_resident_blocks = 32;
inline constexpr std::array<unsigned, 3> max_block_sides{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> max_grid_sides{2147483647, 65535, 65535};
inline constexpr std::size_t default_shared_limit = std::size_t{48} * 1024;
inline constexpr std::size_t largest_shared_limit = std::size_t{227} * 1024;

// 32 or 64. Kernels see it as warpSize.
extern int wave_size asm("warpSize");

// What a kernel can opt in to: an H100's shared memory at 32 lanes, an MI300's at 64.
inline std::size_t opt_in_shared_limit() {
  return wave_size == 32 ? largest_shared_limit : std::size_t{64} * 1024;
}

inline unsigned resident_blocks(unsigned block_threads, std::size_t shared_bytes) {
  const unsigned whole_waves = (block_threads + wave_size - 1) / wave_size * wave_size;
  const std::size_t by_shared = opt_in_shared_limit() / std::max<std::size_t>(shared_bytes, 1);
  return std::min<std::size_t>(
      {max_resident_threads / whole_waves, max_resident_blocks, by_shared});
}

}  // namespace kstudy::emulator
