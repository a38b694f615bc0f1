// The addresses that kernels see. Global memory has the host's. Shared and local memory are windows
// of 2^32 bytes, in which variables lie far apart, so that an overrun of one hits no other:
//
//   63     56 55            32 31         20 19                 0
//   | window | thread (local) |  variable   | 2^19 + byte in it  |
#pragma once

#include <cstdint>

namespace kstudy::emulator {

inline constexpr std::uint64_t shared_window = std::uint64_t{1} << 56;
inline constexpr std::uint64_t local_window = std::uint64_t{2} << 56;
inline constexpr std::uint64_t function_window = std::uint64_t{3} << 56;

inline constexpr std::uint32_t largest_object = 1U << 19;
inline constexpr std::uint32_t most_objects = 1U << 12;

constexpr std::uint64_t window_of(std::uint64_t address) { return address >> 56 << 56; }
constexpr std::uint32_t object_at(std::uint64_t address) {
  return static_cast<std::uint32_t>(address) >> 20;
}
constexpr std::uint32_t object_offset(std::uint32_t object) {
  return object << 20 | largest_object;
}

}  // namespace kstudy::emulator
