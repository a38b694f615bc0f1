// Remembers who last read and wrote each piece of memory, to find races and unwritten reads.
#pragma once

#include "harness/backends/cpu/check/tracks.hpp"

namespace kstudy::emulator {

// Checks an access that lies inside the region against the earlier ones, and records it.
template <Use use>
void shadow_access(Region& region, std::size_t offset, std::size_t bytes, Stamp stamp);

// Whether the running block has written this byte of shared memory.
bool is_written(const Region& region, std::size_t offset);

void drop_shadow(Region& region);
void forget_shadows();

}  // namespace kstudy::emulator
