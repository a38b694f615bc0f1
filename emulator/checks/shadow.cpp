#include "emulator/checks/shadow.hpp"

namespace kstudy::emulator {

void Track::refine(unsigned finer_shift) {
  const std::size_t cells = page_bytes >> finer_shift;
  for (Zeroed<Stamp>& coarse : planes) {
    if (!coarse) continue;
    Zeroed<Stamp> fine = make_zeroed<Stamp>(cells);
    for (std::size_t i = 0; i < cells; ++i) fine[i] = coarse[i >> (shift - finer_shift)];
    coarse = std::move(fine);
  }
  shift = finer_shift;
}

void Track::split_waves() {
  if (!lane_shift) return;
  const std::size_t lanes = std::size_t{1} << (shift - *lane_shift);
  refine(*lane_shift);
  lane_shift.reset();
  for (Zeroed<Stamp>& stamps : planes) {
    for (std::size_t cell = 0; stamps && cell < page_bytes >> shift; ++cell) {
      if (stamps[cell] != Stamp{}) stamps[cell] = with_thread(stamps[cell], cell % lanes);
    }
  }
}

Track& Shadow::add_track(Track*& first, unsigned timeline) {
  first = tracks_.emplace_back(std::make_unique<Track>(Track{timeline, first})).get();
  return *first;
}

}  // namespace kstudy::emulator
