// What the machine must know of a prepared function's control flow.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "emulator/code/module.hpp"

namespace kstudy::emulator {

// Whether the address lies in a struct argument of the kernel.
bool is_parameter(const llvm::Value* address);
// Whether the value is the same in every turn, wherever it is computed.
bool is_fixed_in(const llvm::Loop& loop, const llvm::Value* value, int depth = 0);
// Of `a && b` with one side fixed in the loop, the other.
llvm::Value* moving_condition(const llvm::Loop& loop, llvm::Value* condition);
bool calls_any(const llvm::Loop& loop, std::initializer_list<llvm::StringRef> primitives);

// What a loop's end depends on, in one thread.
struct Deciders {
  std::vector<llvm::PHINode*> variables;  // empty if other lanes or the clock have a say
  bool memory = false;
};

class Flow {
 public:
  explicit Flow(llvm::Function& function);

  // Each block comes after all that lead to it, but for the way back round a loop. A loop's blocks
  // stand together, with its latch last.
  const std::vector<llvm::BasicBlock*>& layout() const { return layout_; }
  const llvm::LoopInfo& loops() const { return loops_; }
  const llvm::DominatorTree& dominators() const { return dominators_; }
  // Where the ways from the block meet again, or null.
  llvm::BasicBlock* join_of(const llvm::BasicBlock& block) const;
  // Fills in what lanes do if the condition is undefined.
  void describe(const llvm::Instruction& conditional, Branch& branch) const;
  Deciders deciders_of(const llvm::Loop& loop) const;

 private:
  void lay_out(const llvm::Loop* loop, const std::vector<llvm::BasicBlock*>& order);
  int effects_before(llvm::BasicBlock* start, const llvm::BasicBlock* join) const;

  llvm::DominatorTree dominators_;
  llvm::PostDominatorTree post_dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> layout_;
  llvm::DenseMap<const llvm::BasicBlock*, int> effects_;
};

}  // namespace kstudy::emulator
