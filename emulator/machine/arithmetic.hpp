// The loops over a wave's lanes that the host's vector unit runs.
#pragma once

#include <cstdint>

#include "emulator/code/instruction.hpp"
#include "emulator/code/lanes.hpp"

namespace kstudy::emulator {

struct Wave;

// Runs instructions for as long as they are arithmetic, and returns the first that is not.
const Instruction* run_arithmetic(Wave& wave, const Instruction* instruction);

// Sets all bits of the lanes' words, and clears the others.
void spread_lanes(std::uint64_t* words, Lanes lanes, unsigned size);
Lanes nonzero_lanes(const std::uint64_t* values, unsigned size);
// In the active lanes. Returns whether that changed anything.
bool move_values(const Wave& wave, std::uint64_t* to, const std::uint64_t* from);

// The lane that a shuffle reads. A source past the end of the lane's segment is the lane itself.
[[gnu::always_inline]] constexpr unsigned source_lane(ShuffleMode mode, unsigned lane,
                                                      unsigned operand, unsigned width) {
  const unsigned in_segment = lane & (width - 1);
  switch (mode) {
    case ShuffleMode::index:
      return lane - in_segment + (operand & (width - 1));
    case ShuffleMode::up:
      return operand <= in_segment ? lane - operand : lane;
    case ShuffleMode::down:
      return operand < width - in_segment ? lane + operand : lane;
    default:
      return (lane ^ operand) < lane - in_segment + width ? lane ^ operand : lane;
  }
}

// Gives each of the lanes its source's value. Returns those whose width is not valid, or whose
// source is not among `plain_sources`.
Lanes shuffle_values(const Wave& wave, const Instruction& shuffle, Lanes lanes,
                     Lanes plain_sources);

// Where a memory instruction's lanes should point: lane n at up to `last` bytes past
// `begin + n * address_step`, which is stored at `offset + n * offset_step`.
struct Span {
  std::uint64_t begin;
  std::uint64_t last;
  std::uint64_t offset = 0;
  std::uint64_t address_step = 0;
  std::uint64_t offset_step = 0;
};

struct Located {
  Lanes inside;
  Lanes misaligned;
};

Located locate(const std::uint64_t* addresses, const Span& span, unsigned alignment, unsigned size,
               std::uint64_t* offsets);

}  // namespace kstudy::emulator
