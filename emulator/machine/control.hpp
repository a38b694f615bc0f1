// Runs one wave. Of its groups of lanes, the one furthest back in the code always goes next. The
// code is laid out so that this brings lanes together again after a branch and in each turn of a
// loop.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

enum class Pause : std::uint8_t {
  at_barrier,  // or ended
  spinning,    // on memory that only another wave can change
  out_of_time,
};

Pause run_wave(Wave& wave);

}  // namespace kstudy::emulator
