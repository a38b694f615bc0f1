// Shadow memory remembers who last touched each piece of memory.
//
// A page has a track for each stream that touched it. A track has planes of 8-byte stamps, each
// made when first needed, with one stamp for as many bytes as the smallest access so far. So an
// input of floats costs 8 bytes an element, and so does an output.
//
// While only whole waves touch a page, each lane the element after the last, one stamp stands for
// all the lanes of a request. That saves most kernels nearly all of this memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "emulator/checks/streams.hpp"
#include "emulator/checks/zeroed.hpp"
#include "emulator/code/instruction.hpp"

namespace kstudy::emulator {

enum class Use : std::uint8_t { read, write, update };

// From the top: epoch, thread, place and manner. Later stamps are greater, and 0 is "never".
enum class Stamp : std::uint64_t {};

inline constexpr int thread_shift = 19;
inline constexpr int epoch_shift = 29;

constexpr Stamp make_stamp(Epoch when, std::uint64_t thread = 0, std::uint64_t place = 0,
                           Manner manner = Manner::plain) {
  return Stamp{when << epoch_shift | thread << thread_shift | place << 3 |
               static_cast<unsigned>(manner)};
}
constexpr Stamp with_thread(Stamp first, std::uint64_t thread) {
  return Stamp{static_cast<std::uint64_t>(first) | thread << thread_shift};
}
constexpr Epoch epoch_of(Stamp stamp) { return static_cast<std::uint64_t>(stamp) >> epoch_shift; }
constexpr unsigned thread_of(Stamp stamp) {
  return static_cast<unsigned>(stamp) >> thread_shift & 1023;
}
constexpr std::uint16_t place_of(Stamp stamp) { return static_cast<unsigned>(stamp) >> 3 & 0xffff; }
constexpr Manner manner_of(Stamp stamp) { return Manner(static_cast<unsigned>(stamp) & 7); }

inline constexpr unsigned page_shift = 12;
inline constexpr std::size_t page_bytes = std::size_t{1} << page_shift;

// Reads need not wait for each other, nor atomic updates, so of each it keeps the first that
// nothing has ordered, and the latest beside it.
enum Plane : std::uint8_t { writes, reads, other_reads, updates, other_updates, plane_count };

struct Track {
  unsigned timeline = 0;
  Track* next = nullptr;
  Epoch latest = 0;
  unsigned shift = page_shift;           // a stamp stands for 2^shift bytes
  std::optional<unsigned> lane_shift{};  // if each stamp is a wave's: a lane has 2^lane_shift bytes
  std::array<Zeroed<Stamp>, plane_count> planes{};

  Stamp at(unsigned plane, std::size_t cell) const {
    return planes[plane] ? planes[plane][cell] : Stamp{};
  }
  Stamp* plane(unsigned number) {
    if (!planes[number]) planes[number] = make_zeroed<Stamp>(page_bytes >> shift);
    return planes[number].get();
  }
  void refine(unsigned finer_shift);
  // Gives each lane a stamp of its own.
  void split_waves();
};

class Shadow {
 public:
  // The page's first track, or null. `bytes` is the size of the whole memory.
  Track*& page(std::size_t offset, std::size_t bytes) {
    if (!pages_) pages_ = make_zeroed<Track*>(bytes / page_bytes + 1);
    return pages_[offset >> page_shift];
  }
  // Waves mostly follow each other at one stride, so this fetches the tracks of the next two ahead.
  void expect_stride(std::size_t offset, std::size_t bytes) {
    const std::size_t stride = offset - std::exchange(last_offset_, offset);
    const std::size_t next = offset + stride;
    if (next >= bytes || next + stride >= bytes) return;
    __builtin_prefetch(pages_[(next + stride) >> page_shift]);
    const Track* track = pages_[next >> page_shift];
    if (track == nullptr) return;
    for (const Plane plane : {writes, reads}) {
      if (track->planes[plane])
        __builtin_prefetch(&track->planes[plane][next % page_bytes >> track->shift]);
    }
  }
  Track& add_track(Track*& first, unsigned timeline);

 private:
  Zeroed<Track*> pages_;
  std::size_t last_offset_ = 0;
  std::vector<std::unique_ptr<Track>> tracks_;
};

}  // namespace kstudy::emulator
