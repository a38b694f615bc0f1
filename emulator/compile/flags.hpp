// Tells the loads that wait for a flag from those that fetch data, by what their values decide. A
// volatile load of a flag is meant to meet a store; one of data is not.
#pragma once

#include "emulator/compile/flow.hpp"

namespace kstudy::emulator {

class Flags {
 public:
  Flags(llvm::Function& function, const Flow& flow);

  // `declared` is what the load is by its qualifiers alone.
  Manner manner_of(const llvm::Instruction& load, Manner declared) const;
  bool polls(const llvm::Loop& loop) const { return polling_loops_.contains(&loop); }
  // Whether it repeats a compare-and-swap with the value that the last one found.
  bool retries(const llvm::Loop& loop) const;

 private:
  llvm::DenseSet<const llvm::Value*> polls_;
  llvm::DenseSet<const llvm::Value*> tests_;
  llvm::DenseSet<const llvm::Value*> guesses_;  // that an atomic goes on to confirm
  llvm::DenseSet<const llvm::Loop*> polling_loops_;
};

}  // namespace kstudy::emulator
