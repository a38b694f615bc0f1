#include "harness/backends/cpu/check/shadow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory_resource>
#include <span>
#include <vector>

#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/check/windows.hpp"

namespace kstudy::emulator {
namespace {

constexpr unsigned shared_timeline = ~0U;  // shared memory never outlives its block

struct Shadows {
  // Most launches fit in this, and so never ask the system for a page again.
  static constexpr std::size_t kept_bytes = std::size_t{64} << 20;
  std::pmr::monotonic_buffer_resource arena{new std::byte[kept_bytes], kept_bytes};
  std::vector<Region*> regions;
};

Shadows& shadows() {
  static Shadows& lasting = *new Shadows;  // a variant's destructors may make HIP calls at exit
  return lasting;
}

template <class T>
T* make_zeroed(std::size_t count) {
  T* items = std::pmr::polymorphic_allocator<T>(&shadows().arena).allocate(count);
  std::uninitialized_value_construct_n(items, count);
  return items;
}

bool signals(Stamp stamp) { return (static_cast<std::uint64_t>(stamp) & 1) != 0; }
const CodeSite& site_in(Stamp stamp) {
  return site_numbered((static_cast<std::uint64_t>(stamp) >> 1) % (1U << site_bits));
}

// The part of an access that lies in one page.
struct Piece {
  const Region& region;
  std::size_t offset;
  std::size_t bytes;
  Stamp stamp;
  Use use;

  std::span<Stamp> stamps_in(const Plane& plane) const {
    const std::size_t first = offset % page_bytes;
    return {plane.stamps + (first >> plane.shift),
            plane.stamps + ((first + bytes - 1) >> plane.shift) + 1};
  }
};

Actor actor_of(Stamp stamp, unsigned timeline) {
  if (timeline == host_timeline) return {&site_in(stamp)};
  const Operation& operation = operation_at(epoch_of(stamp));
  const std::vector<Epoch>& starts = operation.block_starts;
  if (starts.empty()) return {&site_in(stamp), operation.what};
  const std::uint64_t nth = std::ranges::upper_bound(starts, epoch_of(stamp)) - starts.begin() - 1;
  const std::uint64_t blocks =
      std::uint64_t{operation.grid.x} * operation.grid.y * operation.grid.z;
  return {&site_in(stamp), nullptr,
          index_of(operation.reversed ? blocks - 1 - nth : nth, operation.grid),
          index_of(thread_of(stamp), operation.block)};
}

void report_race(const Piece& piece, Stamp earlier, Use use, unsigned timeline, const char* lack) {
  static constexpr std::array verbs{"reads", "writes", "atomically updates"};
  const std::initializer_list<Actor> actors{actor_of(earlier, timeline),
                                            actor_of(piece.stamp, active_timeline)};
  const Names who = names_of(actors);
  add_finding(
      FindingKind::race, actors,
      fmt::format("{} {} and {} {} {}, {}", who[0], verbs[static_cast<int>(use)], who[1],
                  verbs[static_cast<int>(piece.use)],
                  describe_range(piece.region, piece.region.begin + piece.offset, piece.bytes),
                  lack));
}

// A compare-and-swap loop starts from a plain read, which may be stale: the swap then fails.
bool seeds_a_swap(const CodeSite& read, const CodeSite& swap) {
  return swap.compares && read.called_from == swap.called_from && read.calls[0] < swap.calls[0];
}

[[gnu::noinline]] void judge_in_kernel(const Piece& piece, Stamp earlier, Use use) {
  if (signals(earlier) && signals(piece.stamp)) return;
  if (use == Use::read && seeds_a_swap(site_in(earlier), site_in(piece.stamp))) return;
  if (piece.use == Use::read && seeds_a_swap(site_in(piece.stamp), site_in(earlier))) return;
  const PastAccess past{epoch_of(earlier), thread_of(earlier), use != Use::read};
  const unsigned thread = thread_of(piece.stamp);
  const bool same_block = past.epoch >= block_start;
  if (same_block && is_ordered_in_block(past, thread)) return;
  const std::initializer_list<const CodeSite*> sites{&site_in(earlier), &site_in(piece.stamp)};
  if (is_known(FindingKind::race, sites) || is_ordered_by_fence(past, thread) ||
      !is_news(FindingKind::race, sites)) {
    return;
  }
  report_race(
      piece, earlier, use, active_timeline,
      !same_block
          ? "and blocks run in any order: use an atomic, a fence and a counter, or a second kernel"
      : wave_of(past.thread) == wave_of(thread) ? "with no __syncwarp or barrier between"
                                                : "with no barrier between");
}

// Earlier operations of the same stream have finished, so only stamps from `floor` on matter.
template <Use earlier_use>
[[gnu::always_inline]] inline void check_in_kernel(const Piece& piece, const Track& track,
                                                   Stamp floor) {
  const Plane& plane = track.planes[static_cast<int>(earlier_use)];
  if (plane.stamps == nullptr) return;
  for (const Stamp earlier : piece.stamps_in(plane)) {
    if (earlier >= floor && !is_plainly_ordered(earlier, thread_of(piece.stamp)))
      judge_in_kernel(piece, earlier, earlier_use);
  }
}

void check_other_stream(const Piece& piece, const Track& track) {
  const Stamp unfinished = first_stamp_of(std::max<Epoch>(active_clock()[track.timeline], 1));
  for (const Use use : {Use::read, Use::write, Use::atomic}) {
    const Plane& plane = track.planes[static_cast<int>(use)];
    if (plane.stamps == nullptr || (use == piece.use && use != Use::write)) continue;
    for (const Stamp earlier : piece.stamps_in(plane)) {
      if (earlier < unfinished || (signals(earlier) && signals(piece.stamp))) continue;
      if (is_news(FindingKind::race, {&site_in(earlier), &site_in(piece.stamp)})) {
        report_race(piece, earlier, use, track.timeline,
                    active_timeline == host_timeline
                        ? "and the host has not synchronised with that stream"
                        : "on different streams with no event wait between");
      }
    }
  }
}

[[gnu::noinline]] Track& track_among_others(const Piece& piece, Track*& first, unsigned timeline) {
  Track* own = nullptr;
  for (Track* track = first; track != nullptr; track = track->next) {
    if (track->timeline == timeline) {
      own = track;
    } else {
      check_other_stream(piece, *track);
    }
  }
  if (own == nullptr) {
    if (first != nullptr) close_windows();
    own = make_zeroed<Track>(1);
    *own = {timeline, first};
    first = own;
  }
  return *own;
}

[[gnu::noinline]] void refine(Track& track, Plane& plane, unsigned shift) {
  if (std::ranges::any_of(track.planes, &Plane::stamps)) close_windows();
  auto* stamps = make_zeroed<Stamp>(page_bytes >> shift);
  for (std::size_t i = 0; plane.stamps != nullptr && i < page_bytes >> shift; ++i) {
    stamps[i] = plane.stamps[i >> (plane.shift - shift)];
  }
  plane = {stamps, shift};
}

// Of several readers that nothing orders, the first is kept. A later writer cannot be that one
// unless it has waited for the others, as each wave runs as far as it can before the next.
bool must_keep_reader(Stamp earlier, Stamp floor, unsigned thread) {
  if (earlier < floor) return false;
  return epoch_of(earlier) < block_start ||
         (epoch_of(earlier) >= last_barrier &&
          !is_ordered_in_block({epoch_of(earlier), thread_of(earlier), false}, thread));
}

template <Use use>
[[gnu::always_inline]] inline void shadow_piece(const Piece& piece) {
  const bool shared = piece.region.space == Space::shared;
  const unsigned timeline = shared ? shared_timeline : active_timeline;
  Track*& first = piece.region.shadow[piece.offset >> page_shift];
  Track& track = first != nullptr && first->timeline == timeline && first->next == nullptr
                     ? *first
                     : track_among_others(piece, first, timeline);

  const bool in_kernel = current_thread != nullptr;
  const Stamp floor = first_stamp_of(shared ? block_start : operation_start);
  if (in_kernel) {
    check_in_kernel<Use::write>(piece, track, floor);
    if (use != Use::read) check_in_kernel<Use::read>(piece, track, floor);
    if (use != Use::atomic) check_in_kernel<Use::atomic>(piece, track, floor);
  }

  Plane& plane = track.planes[static_cast<int>(use)];
  const unsigned shift = std::countr_zero(piece.offset | piece.bytes);
  if (plane.stamps == nullptr || shift < plane.shift) refine(track, plane, shift);
  for (Stamp& stamp : piece.stamps_in(plane)) {
    if (use == Use::read && in_kernel && must_keep_reader(stamp, floor, thread_of(piece.stamp)))
      continue;
    stamp = piece.stamp;
  }
}

[[gnu::noinline]] void add_shadow(Region& region) {
  // Dynamic shared memory has another size in every kernel.
  const std::size_t bytes =
      std::max(region.bytes, region.space == Space::shared ? largest_shared_limit : 0);
  region.shadow = make_zeroed<Track*>(bytes / page_bytes + 1);
  shadows().regions.push_back(&region);
}

}  // namespace

template <Use use>
void shadow_access(Region& region, std::size_t offset, std::size_t bytes, Stamp stamp) {
  if (region.shadow == nullptr) add_shadow(region);
  while (bytes != 0) {
    const std::size_t in_page = std::min(bytes, page_bytes - offset % page_bytes);
    shadow_piece<use>({region, offset, in_page, stamp, use});
    offset += in_page;
    bytes -= in_page;
  }
}

template void shadow_access<Use::read>(Region&, std::size_t, std::size_t, Stamp);
template void shadow_access<Use::write>(Region&, std::size_t, std::size_t, Stamp);
template void shadow_access<Use::atomic>(Region&, std::size_t, std::size_t, Stamp);

bool is_written(const Region& region, std::size_t offset) {
  const Track* track = region.shadow == nullptr ? nullptr : region.shadow[offset >> page_shift];
  if (track == nullptr) return false;
  const auto wrote = [&](Use use) {
    const Plane& plane = track->planes[static_cast<int>(use)];
    return plane.stamps != nullptr &&
           plane.stamps[offset % page_bytes >> plane.shift] >= first_stamp_of(block_start);
  };
  return wrote(Use::write) || wrote(Use::atomic);
}

void drop_shadow(Region& region) {
  std::erase(shadows().regions, &region);
  region.shadow = nullptr;
}

void forget_shadows() {
  for (Region* region : shadows().regions) region->shadow = nullptr;
  shadows().regions.clear();
  shadows().arena.release();
}

}  // namespace kstudy::emulator
