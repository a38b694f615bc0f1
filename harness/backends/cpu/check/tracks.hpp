// The layout of shadow memory.
//
// A page of a region has a track for each stream that touched it. A track has a plane of 8-byte
// stamps for each use, made when first needed, with one stamp for as many bytes as the smallest
// access so far. So an input of floats costs 8 bytes an element, and so does an output.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "harness/backends/cpu/check/ordering.hpp"
#include "harness/backends/cpu/check/regions.hpp"
#include "harness/backends/cpu/check/streams.hpp"

namespace kstudy::emulator {

enum class Use : std::uint8_t { read, write, atomic };

// From the top: epoch, thread, site, and whether the access is meant to meet others unordered, as
// atomics and flags are. Later stamps are greater, and 0 is "never".
enum class Stamp : std::uint64_t {};

inline constexpr int stamp_thread_shift = site_bits + 1;
inline constexpr int stamp_epoch_shift = stamp_thread_shift + 10;

inline Stamp first_stamp_of(Epoch when) { return Stamp{when << stamp_epoch_shift}; }

inline Stamp stamp_now(unsigned thread, std::uint32_t site_number, bool signals) {
  return Stamp{epoch << stamp_epoch_shift | thread << stamp_thread_shift | site_number << 1 |
               static_cast<unsigned>(signals)};
}

inline Epoch epoch_of(Stamp stamp) {
  return static_cast<std::uint64_t>(stamp) >> stamp_epoch_shift;
}

inline unsigned thread_of(Stamp stamp) {
  return (static_cast<std::uint64_t>(stamp) >> stamp_thread_shift) % max_block_threads;
}

// By a barrier, or because this thread made the earlier access too.
[[gnu::always_inline]] inline bool is_plainly_ordered(Stamp earlier, unsigned thread) {
  const Epoch when = epoch_of(earlier);
  return when >= block_start && (when < last_barrier || thread_of(earlier) == thread);
}

inline constexpr unsigned page_shift = 12;
inline constexpr std::size_t page_bytes = std::size_t{1} << page_shift;

struct Plane {
  Stamp* stamps = nullptr;
  unsigned shift = 0;  // a stamp stands for 2^shift bytes
};

struct Track {
  unsigned timeline = 0;
  Track* next = nullptr;
  std::array<Plane, 3> planes{};  // by Use
};

}  // namespace kstudy::emulator
