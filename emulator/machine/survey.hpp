// Where a sample leaves many sectors of a large buffer partly used, the grid's first blocks run
// once more, each only for a while, to show when other blocks come to those sectors. Nothing is
// counted then, no races are looked for, and large buffers are left untouched.
#pragma once

#include "emulator/machine/targets.hpp"

namespace kstudy::emulator {

// Once a counted kernel has ended. It does nothing unless a survey is both needed and possible.
// Throws Abandoned.
void run_survey(Grid& grid);

// In a survey, notes an access to a large buffer, which then must not happen. False for any other.
bool survey_access(Wave& wave, const Instruction& instruction, const Target& target,
                   Operand address);
// In a survey, whether the wave has run long enough to end with this turn.
bool has_surveyed_enough(Wave& wave, const Instruction& repeat);

}  // namespace kstudy::emulator
