// What an atomic operation leaves in memory.
#pragma once

#include <emulator/primitive_codes.h>

#include <cstdint>

namespace kstudy::emulator {

// An NVIDIA GPU adds f32 in global memory with `flushes`: denormals, in and out, count as zero.
std::uint64_t atomic_result(Atomic operation, unsigned bytes, std::uint64_t old,
                            std::uint64_t value, std::uint64_t expected = 0, bool flushes = false);

}  // namespace kstudy::emulator
