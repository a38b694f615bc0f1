// Remembers who last read and wrote each piece of memory, to find races and unwritten reads.
//
// A page of a region has a track for each stream that touched it. A track has a plane of 8-byte
// stamps for each use, made when first needed, with one stamp for as many bytes as the smallest
// access so far. So an input of floats costs 8 bytes an element, and so does an output.
#pragma once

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

inline Stamp stamp_now(unsigned thread, const CodeSite& site, bool signals) {
  return Stamp{epoch << stamp_epoch_shift | thread << stamp_thread_shift | site.number << 1 |
               static_cast<unsigned>(signals)};
}

// Checks an access that lies inside the region against the earlier ones, and records it.
template <Use use>
void shadow_access(Region& region, std::size_t offset, std::size_t bytes, Stamp stamp);

// Whether the running block has written this byte of shared memory.
bool is_written(const Region& region, std::size_t offset);

void drop_shadow(Region& region);
void forget_shadows();

}  // namespace kstudy::emulator
