// Wave code is not optimised, so its instructions are no measure of a GPU's.
#pragma once

#include <vector>

#include "emulator/code/module.hpp"

namespace kstudy::emulator {

// For each instruction, about how many a GPU's compiler would leave in its place. It folds
// constants, moves what does not change out of loops, and expands divisions.
std::vector<float> instruction_counts(const Kernel& kernel);

}  // namespace kstudy::emulator
