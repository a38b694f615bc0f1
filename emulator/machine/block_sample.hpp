// The blocks that a sampled launch runs once it has used its budget; see sampling.hpp.
#pragma once

#include "emulator/machine/wave.hpp"

namespace kstudy::emulator {

struct SampledBlock {
  std::uint64_t number;
  double weight;  // how many blocks it stands for
};

// In rising order, from `first` on: the grid's corners, the blocks in which a grid-stride loop
// reaches its end, and pairs of neighbours between. To see where the work of an oversized grid
// ends, it first has `run` run some blocks, which stand for themselves and are not in the result.
std::vector<SampledBlock> sample_blocks(const Grid& grid, std::uint64_t first,
                                        const std::function<Activity(std::uint64_t)>& run);

}  // namespace kstudy::emulator
