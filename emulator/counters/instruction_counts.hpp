// Wave code is not optimised, so its instructions are no measure of a GPU's.
#pragma once

#include <vector>

#include "emulator/code/module.hpp"

namespace kstudy::emulator {

// What a GPU's compiler would make of an instruction. It folds constants, moves what does not
// change out of loops, and expands divisions.
struct Compiled {
  float count = 0;                  // of the instructions left in its place
  bool has_known_address = false;   // so a local array can stay in registers
  bool may_set_a_register = false;  // of a store, which then does not wait for its value
  bool has_one_address = false;     // for all lanes, whatever their indices
  bool has_known_step = false;      // of its address in a loop, so that accesses can be joined
  bool swaps_in_a_sum = false;      // of a compare-and-swap
  // To index a small struct argument in an unrolled loop, each thread copies it to local memory.
  std::uint32_t copied_bytes = 0;
};

std::vector<Compiled> instruction_counts(const Kernel& kernel);

}  // namespace kstudy::emulator
