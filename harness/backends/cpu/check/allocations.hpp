// Device and pinned memory. Both are host memory with empty space around each buffer.
#pragma once

#include "harness/backends/cpu/check/regions.hpp"

namespace kstudy::emulator {

// Fills in `begin` and `reach`. `before` and `after` bytes around the region are usable too, and
// the first of them starts on a page. Throws std::bad_alloc.
Region& allocate_region(Region region, std::size_t before = 0, std::size_t after = 0);
void free_region(Region& region);

std::size_t total_memory();
std::size_t free_memory();

}  // namespace kstudy::emulator
