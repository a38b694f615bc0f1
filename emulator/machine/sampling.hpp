// A sampled launch runs whole until it has used its budget of work. From then on it runs only a few
// of the remaining blocks and skips through long loops, and what does run is counted for the rest.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

struct SampledBlock {
  std::uint64_t number;
  double weight;  // how many blocks it stands for
};

// In rising order, from `first` on: the grid's corners, the blocks in which a grid-stride loop
// reaches its end, and pairs of neighbours between.
std::vector<SampledBlock> sample_blocks(const Grid& grid, std::uint64_t first);

// At the end of a turn, before the loop's variables move on. It may advance the counters so that
// only a few turns in the middle and the last ones run.
void skip_turns(Wave& wave, const Instruction& repeat);

}  // namespace kstudy::emulator
