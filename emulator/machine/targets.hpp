// From a memory instruction's addresses to the buffers and variables that they lie in.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

// The lanes of a request that go to one buffer or variable.
struct Target {
  Space space;
  Lanes lanes;
  std::byte* data;
  Definedness* definedness;
  Watched watched;
  std::size_t repeated_bytes;                 // as in its Region
  alignas(64) ByLane<std::uint64_t> offsets;  // in `data`

  bool is_global() const { return space != Space::shared && space != Space::local; }
  // "bytes 4 to 7 of shared `tile`"
  std::string describe(const Wave& wave, unsigned lane, unsigned bytes) const;
};

// Finds the target of the first of `lanes`. An access that is out of bounds or misaligned must not
// happen, so it ends the launch, as it would on a GPU that noticed.
void find_target(Target& target, Wave& wave, const Instruction& instruction, Operand address,
                 Lanes lanes, Use use, unsigned bytes, unsigned alignment);

// The active lanes whose address is defined. The others are reported.
Lanes lanes_with_an_address(const Wave& wave, const Instruction& instruction, Operand address);

// The text at a device address, up to its zero.
std::string text_at(Wave& wave, unsigned lane, std::uint64_t address);
// Null unless the bytes lie inside memory that the lane can read. Nothing is checked or recorded.
const std::byte* peek(Wave& wave, unsigned lane, std::uint64_t address, unsigned bytes);

}  // namespace kstudy::emulator
