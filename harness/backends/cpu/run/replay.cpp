#include "harness/backends/cpu/run/replay.hpp"

#include <algorithm>

#include "harness/backends/cpu/count/counters.hpp"

namespace kstudy::emulator {
namespace {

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

Lanes replay(Wave& wave) {
  const Lanes ended = !counting && trails_are_equal(wave) ? wave.unreplayed : step_to_an_end(wave);
  for_each_lane(wave, ended, [](GpuThread& thread) { thread.trail.clear(); });
  wave.unreplayed &= ~ended;
  return ended;
}

}  // namespace kstudy::emulator
