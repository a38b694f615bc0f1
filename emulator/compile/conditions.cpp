#include "emulator/compile/conditions.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

// The machine's arithmetic never traps, so all of it may run early.
bool only_computes(const llvm::BasicBlock& block) {
  constexpr std::size_t most_instructions = 24;
  return block.size() <= most_instructions &&
         llvm::all_of(block, [](const llvm::Instruction& instruction) {
           return llvm::isa<llvm::BranchInst>(instruction) ||
                  primitive_name(instruction) == "special" ||
                  !(instruction.isTerminator() || instruction.mayReadOrWriteMemory() ||
                    llvm::isa<llvm::PHINode>(instruction));
         });
}

//   first --> second --> other
//     |         |
//     +-------> common
bool join_into_predecessor(llvm::BasicBlock& second) {
  llvm::BasicBlock* first = second.getSinglePredecessor();
  auto* test =
      first != nullptr ? llvm::dyn_cast<llvm::BranchInst>(first->getTerminator()) : nullptr;
  if (test == nullptr || !test->isConditional() || !only_computes(second)) return false;
  const bool skips_if_true = test->getSuccessor(1) == &second;
  llvm::BasicBlock* common = test->getSuccessor(skips_if_true ? 0 : 1);
  auto* last = llvm::cast<llvm::BranchInst>(second.getTerminator());
  const auto is_condition = [](const llvm::PHINode& phi) { return phi.getType()->isIntegerTy(1); };
  if (llvm::count(llvm::successors(&second), common) != 1 ||
      (!last->isConditional() &&
       (common->phis().empty() || !llvm::all_of(common->phis(), is_condition)))) {
    return false;
  }

  llvm::IRBuilder<> builder(last);
  llvm::Value* skipped = test->getCondition();
  const auto choose = [&](llvm::Value* if_skipped, llvm::Value* otherwise) {
    if (if_skipped == otherwise) return otherwise;
    return skips_if_true ? builder.CreateSelect(skipped, if_skipped, otherwise)
                         : builder.CreateSelect(skipped, otherwise, if_skipped);
  };
  for (llvm::PHINode& phi : common->phis()) {
    phi.setIncomingValueForBlock(&second, choose(phi.getIncomingValueForBlock(first),
                                                 phi.getIncomingValueForBlock(&second)));
    phi.removeIncomingValue(first, false);
  }
  if (last->isConditional()) {
    last->setCondition(
        choose(builder.getInt1(last->getSuccessor(0) == common), last->getCondition()));
  }
  llvm::IRBuilder<>(test).CreateBr(&second);
  test->eraseFromParent();
  llvm::MergeBlockIntoPredecessor(&second);
  llvm::MergeBlockIntoPredecessor(common);
  return true;
}

}  // namespace

void join_short_circuits(llvm::Function& function) {
  std::vector<llvm::WeakVH> blocks;
  for (llvm::BasicBlock& block : function) blocks.emplace_back(&block);
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::WeakVH& block : blocks) {
      if (block != nullptr) changed |= join_into_predecessor(*llvm::cast<llvm::BasicBlock>(block));
    }
  }
}

}  // namespace kstudy::emulator
