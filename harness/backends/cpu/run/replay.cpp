#include "harness/backends/cpu/run/replay.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "harness/backends/cpu/count/counters.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t trail_words = 4096;
constexpr std::size_t trail_slack = 72;  // for a last event; and an odd stride spares the cache

std::vector<std::unique_ptr<std::uint64_t[]>> all_trails;
std::vector<std::uint64_t*> free_trails;

bool trails_are_equal(const Wave& wave) {
  const Trail& first = wave.lanes[std::countr_zero(wave.unreplayed)].trail;
  for (Lanes rest = wave.unreplayed; (rest &= rest - 1) != 0;) {
    const Trail& other = wave.lanes[std::countr_zero(rest)].trail;
    if (!std::equal(first.read, first.write, other.read, other.write)) return false;
  }
  return true;
}

Lanes step_to_an_end(const Wave& wave) {
  for (std::uint64_t steps = 1;; ++steps) {
    std::uint64_t earliest = ~std::uint64_t{0};
    Lanes together = 0;
    Lanes ended = 0;
    for (Lanes rest = wave.unreplayed; rest != 0; rest &= rest - 1) {
      const Trail& trail = wave.lanes[std::countr_zero(rest)].trail;
      const Lanes lane = rest & -rest;
      if (trail.read == trail.write) return lane;  // it never entered a kernel
      const std::uint64_t place = *trail.read;
      together = place < earliest ? lane : place == earliest ? together | lane : together;
      earliest = std::min(earliest, place);
    }
    const bool access = (earliest & access_follows) != 0;
    if (access) count_request(wave, together);
    for (Lanes rest = together; rest != 0; rest &= rest - 1) {
      Trail& trail = wave.lanes[std::countr_zero(rest)].trail;
      trail.read += access ? 1 + access_words : 1;
      if (trail.read == trail.write) ended |= rest & -rest;
    }
    if (ended == 0) continue;
    if (counting) count_steps(steps);
    return ended;
  }
}

}  // namespace

void borrow_trails(Wave& wave) {
  if (wave.trails != nullptr) return;
  constexpr std::size_t stride = trail_words + trail_slack;
  if (free_trails.empty()) {
    all_trails.push_back(std::make_unique_for_overwrite<std::uint64_t[]>(64 * stride));
    free_trails.push_back(all_trails.back().get());
  }
  wave.trails = free_trails.back();
  free_trails.pop_back();
  for (unsigned lane = 0; lane < wave.lane_count; ++lane) {
    std::uint64_t* begin = wave.trails + lane * stride;
    wave.lanes[lane].trail = {begin, begin + trail_words, begin, begin};
  }
}

void return_trails(Wave& wave) {
  if (wave.trails != nullptr) free_trails.push_back(std::exchange(wave.trails, nullptr));
  wave.unreplayed = 0;
}

Lanes replay(Wave& wave) {
  const Lanes ended = !counting && trails_are_equal(wave) ? wave.unreplayed : step_to_an_end(wave);
  for_each_lane(wave, ended, [](GpuThread& thread) { thread.trail.clear(); });
  wave.unreplayed &= ~ended;
  return ended;
}

}  // namespace kstudy::emulator
