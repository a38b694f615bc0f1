// What the machine must know to run only a sample of a large launch, and still blame only real
// faults.
#pragma once

#include "emulator/compile/flow.hpp"

namespace kstudy::emulator {

// A loop whose turns can be skipped: it ends by one comparison of values that grow by fixed steps.
struct CountedLoop {
  const llvm::ICmpInst* comparison;
  llvm::SmallVector<llvm::PHINode*> counters;
  bool has_barrier;
};

class LargeCases {
 public:
  LargeCases(llvm::Function& function, const Flow& flow);

  // Null if it is not one.
  const CountedLoop* counted(const llvm::Loop& loop) const;
  // Whether it depends on a value that skipped work would have changed.
  bool depends_on_data(const llvm::Instruction& instruction) const;
  // A bit of its own for 32-bit arithmetic on its way to an address, and otherwise 0.
  std::uint64_t index_bit(const llvm::Value& value) const { return index_bits_.lookup(&value); }
  // The bits of all such arithmetic behind an access.
  std::uint64_t indices_of(const llvm::Instruction& access) const {
    return indices_.lookup(&access);
  }

 private:
  void find_counted_loop(const llvm::Loop& loop);
  void follow_data(llvm::Function& function, const Flow& flow);
  std::uint64_t find_indices(const llvm::Value* address);

  llvm::DenseMap<const llvm::Loop*, CountedLoop> counted_;
  llvm::DenseSet<const llvm::Value*> data_;  // blocks too, if data decides whether they run
  llvm::DenseMap<const llvm::Value*, std::uint64_t> index_bits_;
  llvm::DenseMap<const llvm::Value*, std::uint64_t> indices_;
};

// Null if the instruction is no access.
llvm::Value* address_in(const llvm::Instruction& instruction);

}  // namespace kstudy::emulator
