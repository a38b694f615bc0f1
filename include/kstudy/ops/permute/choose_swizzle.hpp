// In a permute the lanes that gather a run can be any distances apart in the tile, so no formula
// gives the best swizzle. This tries each on a sample of lanes, and counts the bank conflicts.
#pragma once

#include <kstudy/ops/permute/plan.hpp>

#include <utility>

namespace kstudy::ops::detail::permutation {

// How many accesses it takes to serve these lanes. Neighbours that read one word share theirs.
template <class T, unsigned Lanes>
unsigned count_accesses(const unsigned (&bytes)[Lanes], Swizzle<T> swizzle) {
  unsigned last_word[Lanes] = {}, visits[Lanes] = {};
  for (const unsigned byte : bytes) {
    const unsigned word = swizzle(byte) / Swizzle<T>::word_bytes, bank = word % Lanes;
    visits[bank] += std::exchange(last_word[bank], ~word) != ~word;
  }
  return *std::max_element(visits, visits + Lanes);
}

template <class T>
Swizzle<T> choose_swizzle(const Plan<T>& plan) {
  constexpr unsigned length = Vector<T>::length, words = Vector<T>::word_count;
  constexpr unsigned lanes = 128 / Swizzle<T>::word_bytes;  // that the banks can serve at once
  // Shared memory limits the speed of bytes, where a second sample removes 3% of its accesses.
  constexpr unsigned samples = sizeof(T) == 1 ? 2 : 1;
  constexpr unsigned choices = 11;  // lanes are under 2^(4 + 11) bytes apart

  unsigned accesses[choices] = {};
  for (unsigned sample = 0; sample < samples; ++sample) {
    unsigned bytes[lanes];
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const unsigned i = 3 * sample * lanes + lane, r = i / plan.run_slots.value;
      const Offsets run = plan.runs(r);
      const unsigned head = -static_cast<unsigned>(run.wide) % sector_length<T>;
      const unsigned along = head + (i - r * plan.run_slots.value) * length + 3 * sample;
      bytes[lane] = (run.narrow + plan.in_run(along).narrow) * sizeof(T);
    }
    for (unsigned k = 0; k < choices; ++k) {
      // The swizzles for long distances leave conflicts where consecutive slots are written.
      const unsigned to_write = std::clamp(1U << k >> 3, 1U, words);
      accesses[k] += length * count_accesses(bytes, Swizzle<T>(1 << k)) + words * to_write;
    }
  }
  return Swizzle<T>(1 << (std::min_element(accesses, accesses + choices) - accesses));
}

}  // namespace kstudy::ops::detail::permutation
