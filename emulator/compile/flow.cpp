#include "emulator/compile/flow.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

constexpr int changes_locals = 1;
constexpr int others_can_see = 2;

int effect_of(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    return is_local(store->getPointerOperand()) ? changes_locals : others_can_see;
  }
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) return others_can_see;
  const llvm::StringRef name = primitive_name(instruction);
  const bool is_seen =
      name == "atomic" || name == "barrier" || name == "copy_async" || name == "trap";
  return is_seen ? others_can_see : 0;
}

}  // namespace

bool is_parameter(const llvm::Value* address) {
  return is_struct_argument(llvm::getUnderlyingObject(address, 0));
}

bool is_fixed_in(const llvm::Loop& loop, const llvm::Value* value, int depth) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction) || primitive_name(*value) == "special")
    return true;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
  const bool is_pure = load != nullptr ? is_parameter(load->getPointerOperand())
                                       : !llvm::isa<llvm::PHINode>(instruction) &&
                                             !instruction->mayReadOrWriteMemory();
  return is_pure && depth < 12 &&
         llvm::all_of(
             instruction->operands(),
             [&](const llvm::Value* operand) { return is_fixed_in(loop, operand, depth + 1); });
}

llvm::Value* moving_condition(const llvm::Loop& loop, llvm::Value* condition) {
  using namespace llvm::PatternMatch;
  llvm::Value* a = nullptr;
  llvm::Value* b = nullptr;
  if (!match(condition, m_LogicalOp(m_Value(a), m_Value(b)))) return condition;
  if (is_fixed_in(loop, a)) return moving_condition(loop, b);
  return is_fixed_in(loop, b) ? moving_condition(loop, a) : condition;
}

bool calls_any(const llvm::Loop& loop, std::initializer_list<llvm::StringRef> primitives) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      return llvm::is_contained(primitives, primitive_name(instruction));
    });
  });
}

Flow::Flow(llvm::Function& function)
    : dominators_(function), post_dominators_(function), loops_(dominators_) {
  const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
  lay_out(nullptr, {order.begin(), order.end()});
  for (const llvm::BasicBlock* block : layout_) {
    int& most = effects_[block];
    for (const llvm::Instruction& instruction : *block)
      most = std::max(most, effect_of(instruction));
  }
}

void Flow::lay_out(const llvm::Loop* loop, const std::vector<llvm::BasicBlock*>& order) {
  llvm::BasicBlock* latch = loop != nullptr ? loop->getLoopLatch() : nullptr;
  for (llvm::BasicBlock* block : order) {
    const llvm::Loop* innermost = loops_.getLoopFor(block);
    if (innermost == loop && block != latch) {
      layout_.push_back(block);
    } else if (innermost != loop && innermost->getParentLoop() == loop &&
               innermost->getHeader() == block) {
      std::vector<llvm::BasicBlock*> inside;
      std::ranges::copy_if(order, std::back_inserter(inside), [&](const llvm::BasicBlock* other) {
        return innermost->contains(other);
      });
      lay_out(innermost, inside);
    }
  }
  if (latch != nullptr) layout_.push_back(latch);
}

llvm::BasicBlock* Flow::join_of(const llvm::BasicBlock& block) const {
  const auto* after = post_dominators_.getNode(&block)->getIDom();
  return after != nullptr ? after->getBlock() : nullptr;
}

int Flow::effects_before(llvm::BasicBlock* start, const llvm::BasicBlock* join) const {
  if (start == join) return -1;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> seen{join, start};
  llvm::SmallVector<llvm::BasicBlock*> pending{start};
  int most = 0;
  while (!pending.empty() && most < others_can_see) {
    llvm::BasicBlock* block = pending.pop_back_val();
    most = std::max(most, effects_.lookup(block));
    for (llvm::BasicBlock* next : llvm::successors(block)) {
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
  return most;
}

void Flow::describe(const llvm::Instruction& conditional, Branch& branch) const {
  llvm::BasicBlock* if_true = conditional.getSuccessor(0);
  llvm::BasicBlock* if_false = conditional.getSuccessor(1);
  const llvm::Loop* loop = loops_.getLoopFor(conditional.getParent());
  if (loop != nullptr && loop->contains(if_true) != loop->contains(if_false)) {
    // Staying might never end, so the lanes leave, and what they would have stored goes unseen.
    branch.undefined_is_true = !loop->contains(if_true);
    branch.decides_a_loop_of_stores = llvm::any_of(
        loop->blocks(),
        [&](const llvm::BasicBlock* block) { return effects_.lookup(block) == others_can_see; });
    return;
  }
  const llvm::BasicBlock* join = join_of(*conditional.getParent());
  const int lead = effects_before(if_true, join) - effects_before(if_false, join);
  branch.undefined_is_true = lead >= 0;
  branch.ways_show_alike = lead == 0;
}

Deciders Flow::deciders_of(const llvm::Loop& loop) const {
  llvm::SetVector<llvm::Value*> needed;
  const auto need_all_branches = [&] {
    for (llvm::BasicBlock* block : loop.blocks()) needed.insert(block->getTerminator());
  };
  for (llvm::BasicBlock* block : loop.blocks()) {
    if (!loop.isLoopExiting(block)) continue;
    needed.insert(block->getTerminator());
    if (!dominators_.dominates(block, loop.getLoopLatch())) need_all_branches();
  }
  Deciders deciders;
  for (std::size_t i = 0; i < needed.size(); ++i) {
    auto* step = llvm::dyn_cast<llvm::Instruction>(needed[i]);
    if (step == nullptr || !loop.contains(step)) continue;
    auto* phi = llvm::dyn_cast<llvm::PHINode>(step);
    if (phi != nullptr && phi->getParent() == loop.getHeader()) {
      deciders.variables.push_back(phi);
    } else if (phi != nullptr) {
      need_all_branches();
    } else if (primitive_name(*step) == "special") {
      const auto* which = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(0));
      if (which == nullptr || Special(which->getZExtValue()) >= Special::clock) return {};
    } else if (llvm::isa<llvm::CallInst>(step) && !llvm::isa<llvm::IntrinsicInst>(step) &&
               primitive_name(*step) != "atomic") {
      return {};
    } else if (step->mayReadFromMemory() && !std::exchange(deciders.memory, true)) {
      // Then all that a turn does counts, since it may change that memory.
      for (llvm::BasicBlock* block : loop.blocks()) {
        for (llvm::Instruction& other : *block) {
          if (other.isTerminator() || effect_of(other) != 0) needed.insert(&other);
        }
      }
    }
    needed.insert(step->value_op_begin(), step->value_op_end());
  }
  return deciders;
}

}  // namespace kstudy::emulator
