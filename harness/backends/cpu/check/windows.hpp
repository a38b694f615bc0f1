// The test that settles most plain accesses inside their hook. Each load or store instruction has a
// window on the page that it touched last, which leads straight to that page's stamps.
#pragma once

#include "harness/backends/cpu/check/tracks.hpp"

namespace kstudy::emulator {

struct alignas(64) Window {
  std::uintptr_t return_address = 0;
  std::uintptr_t called_from = 0;
  std::uintptr_t begin = 0;
  Stamp* own = nullptr;             // of this use, one for each access
  const Stamp* opposite = nullptr;  // of writes for a read, and of reads for a write
  const CodeSite* site = nullptr;   // null while it is closed
  std::uint32_t site_number = 0;
  std::uint16_t bytes = 0;
  std::uint8_t opposite_shift = 0;
  bool shared = false;

  bool belongs_to(const Frame* frame) const {
    return return_address == frame->return_address && called_from == frame->caller->return_address;
  }
};

inline constinit std::array<Window, 2048> windows{};

inline Window& window_of(const Frame* frame) { return windows[slot_of(frame) % windows.size()]; }

// After a plain access of the site has passed the full check.
void assign_window(const CodeSite& site, const Frame* frame);
// Needed whenever stamps move, a page gains a plane or a track, or a region changes.
void close_windows();

// Fails unless the page has one stream, no atomics, and stamps of the access's size or coarser.
template <Use use, std::size_t bytes>
[[gnu::always_inline]] inline bool move_window(Window& window, std::uintptr_t address) {
  static constexpr Stamp never{};
  constexpr unsigned shift = std::countr_zero(bytes);
  const Region& region = *window.site->region;
  const std::size_t offset = address - region.begin;
  if (offset >= region.bytes || region.shadow == nullptr) return false;
  const bool shared = region.space == Space::shared;
  const Track* track = region.shadow[offset >> page_shift];
  if (track == nullptr || track->next != nullptr ||
      (!shared && track->timeline != active_timeline) ||
      track->planes[static_cast<int>(Use::atomic)].stamps != nullptr) {
    return false;
  }
  const Plane& own = track->planes[static_cast<int>(use)];
  const Plane& other = track->planes[static_cast<int>(use == Use::read ? Use::write : Use::read)];
  if (own.stamps == nullptr || own.shift != shift) return false;
  if (other.stamps != nullptr && other.shift < shift) return false;

  const std::size_t page = offset - offset % page_bytes;
  window.begin = region.begin + page;
  window.bytes = std::min(region.bytes - page, page_bytes) / bytes * bytes;
  window.own = own.stamps;
  window.opposite = other.stamps == nullptr ? &never : other.stamps;
  window.opposite_shift = other.stamps == nullptr ? page_shift : other.shift;
  window.shared = shared;
  return true;
}

// Records the access if it is in the window and the stamps that it meets are ordered before it.
template <Use use, std::size_t bytes>
[[gnu::always_inline]] inline bool record_in_window(const Window& window, std::uintptr_t address,
                                                    unsigned thread) {
  const std::size_t offset = address - window.begin;
  if (offset >= window.bytes || offset % bytes != 0) return false;

  const Epoch floor = window.shared ? block_start : operation_start;
  const Stamp opposite = window.opposite[offset >> window.opposite_shift];
  const bool needs_a_write = use == Use::read && window.shared;
  if (epoch_of(opposite) < floor ? needs_a_write : !is_plainly_ordered(opposite, thread))
    return false;

  Stamp& own = window.own[offset / bytes];
  if (epoch_of(own) >= floor && !is_plainly_ordered(own, thread)) return false;
  own = stamp_now(thread, window.site_number, false);
  return true;
}

}  // namespace kstudy::emulator
