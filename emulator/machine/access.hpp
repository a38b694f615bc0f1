// The instructions that touch memory. Each is checked and counted whole, then carried out.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

void load(Wave& wave, const Instruction& instruction);
void store(Wave& wave, const Instruction& instruction);
void atomic(Wave& wave, const Instruction& instruction);
void pad(Wave& wave, const Instruction& instruction);
void fence(Wave& wave, const Instruction& instruction);
void check_index(const Wave& wave, const Instruction& instruction);

// The data moves at once, so a missing wait shows as a race and not as wrong values.
void copy_async(Wave& wave, const Instruction& instruction);
// Lands all but the lane's latest `groups` groups; with none, those of no group too.
void land_copies(Wave& wave, unsigned lane, std::optional<std::uint32_t> groups);

}  // namespace kstudy::emulator
