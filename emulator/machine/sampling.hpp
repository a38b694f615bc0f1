// A sampled launch runs whole until it has used its budget of work. From then on it runs only a few
// of the remaining blocks and skips through long loops, and what does run is counted for the rest.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

// At the end of a turn, before the loop's variables move on. It may advance the counters so that
// only a few turns in the middle and the last ones run.
void skip_turns(Wave& wave, const Instruction& repeat);

}  // namespace kstudy::emulator
