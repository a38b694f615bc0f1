#include "emulator/compile/flags.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

using Loads = std::vector<llvm::LoadInst*>;

bool is_atomic_update(const llvm::Value& value) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(value) ||
         primitive_name(value) == "atomic";
}

bool may_read_a_flag(const llvm::Instruction& instruction) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  if (load == nullptr) return is_atomic_update(instruction) && !instruction.use_empty();
  return !load->isSimple() && !is_local(load->getPointerOperand());
}

bool only_decides_branches(const llvm::Value& value, int depth = 0) {
  return depth < 8 && llvm::all_of(
                          value.users(),
                          [&](const llvm::User* user) {
                            if (llvm::isa<llvm::CmpInst>(user) ||
                                llvm::cast<llvm::Instruction>(user)->isTerminator())
                              return true;
                            return llvm::isa<llvm::CastInst, llvm::BinaryOperator>(user) &&
                                   only_decides_branches(*user, depth + 1);
                          });
}

// The loops whose ends depend on the value: through arithmetic, through which way a branch goes,
// and through a variable in which one thread tells its block.
std::vector<const llvm::Loop*> loops_decided_by(const llvm::Instruction& value, const Flow& flow,
                                                const Loads& loads) {
  std::vector<const llvm::Loop*> decided;
  llvm::SmallPtrSet<const llvm::Value*, 32> seen;
  llvm::SmallVector<const llvm::Value*> pending{&value};
  while (!pending.empty()) {
    const auto* user = llvm::cast<llvm::Instruction>(pending.pop_back_val());
    if (!seen.insert(user).second) continue;
    if (user->isTerminator()) {
      const llvm::BasicBlock* join = flow.join_of(*user->getParent());
      for (const llvm::Loop* loop = flow.loops().getLoopFor(user->getParent());
           loop != nullptr && (join == nullptr || !loop->contains(join));
           loop = loop->getParentLoop()) {
        decided.push_back(loop);
      }
      if (join == nullptr) continue;
      for (const llvm::PHINode& phi : join->phis()) pending.push_back(&phi);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
      const llvm::Value* variable = llvm::getUnderlyingObject(store->getPointerOperand());
      if (!llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(variable)) continue;
      for (const llvm::LoadInst* load : loads) {
        if (llvm::getUnderlyingObject(load->getPointerOperand()) == variable)
          pending.push_back(load);
      }
    } else if (user == &value || !is_atomic_update(*user)) {
      pending.append(user->user_begin(), user->user_end());
    }
  }
  return decided;
}

}  // namespace

Flags::Flags(llvm::Function& function, const Flow& flow) {
  const Loads loads = all_of_kind<llvm::LoadInst>(function);
  std::vector<std::pair<const llvm::Instruction*, std::vector<const llvm::Loop*>>> readers;
  for (const llvm::Instruction* instruction : all_of_kind<llvm::Instruction>(function)) {
    if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(instruction)) {
      find_seeds(swap->getPointerOperand(), swap->getCompareOperand());
    } else if (primitive_name(*instruction) == "atomic") {
      const auto* operation = llvm::dyn_cast<llvm::ConstantInt>(instruction->getOperand(0));
      if (operation != nullptr && Atomic(operation->getZExtValue()) == Atomic::compare_and_swap) {
        find_seeds(instruction->getOperand(1), instruction->getOperand(4));
      }
    }
    if (!may_read_a_flag(*instruction)) continue;
    if (only_decides_branches(*instruction)) tests_.insert(instruction);
    readers.emplace_back(instruction, loops_decided_by(*instruction, flow, loads));
    for (const llvm::Loop* loop : readers.back().second) {
      if (loop->contains(instruction)) polling_loops_.insert(loop);
    }
  }
  // A wait's first look may come before its loop.
  for (const auto& [reader, decided] : readers) {
    if (llvm::any_of(decided, [&](const llvm::Loop* loop) { return polls(*loop); }))
      polls_.insert(reader);
  }
}

// A stale guess only makes the swap fail.
void Flags::find_seeds(const llvm::Value* address, const llvm::Value* expected) {
  for (const llvm::User* user : address->users()) seeds_.insert(user);
  llvm::SmallPtrSet<const llvm::Value*, 16> seen;
  llvm::SmallVector<const llvm::Value*> pending{expected};
  while (!pending.empty()) {
    const llvm::Value* value = pending.pop_back_val();
    if (!seen.insert(value).second) continue;
    seeds_.insert(value);
    if (llvm::isa<llvm::PHINode, llvm::CastInst, llvm::SelectInst, llvm::BinaryOperator>(value)) {
      const auto* instruction = llvm::cast<llvm::Instruction>(value);
      pending.append(instruction->op_begin(), instruction->op_end());
    }
  }
}

Manner Flags::manner_of(const llvm::Instruction& load, Manner declared) const {
  if (declared == Manner::plain) return seeds_.contains(&load) ? Manner::uncached : declared;
  if (declared != Manner::block_atomic && polls_.contains(&load)) return Manner::poll;
  return declared == Manner::uncached && tests_.contains(&load) ? Manner::flag_test : declared;
}

}  // namespace kstudy::emulator
