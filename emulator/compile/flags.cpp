#include "emulator/compile/flags.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "emulator/compile/markers.hpp"
#include "emulator/compile/variables.hpp"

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
  return depth < 8 &&
         llvm::all_of(
             value.users(),
             [&](const llvm::User* user) {
               if (llvm::isa<llvm::CmpInst>(user) ||
                   llvm::cast<llvm::Instruction>(user)->isTerminator())
                 return true;
               return llvm::isa<llvm::CastInst, llvm::BinaryOperator, llvm::PHINode>(user) &&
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

// In shared memory a wait reads one word and has no barrier. Any other loop there reads data.
bool can_wait_on(const llvm::Instruction& reader, const llvm::Loop& loop) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&reader);
  const auto* variable = address != nullptr ? llvm::getUnderlyingObject(address, 0) : nullptr;
  return variable == nullptr || variable->getType()->getPointerAddressSpace() != shared_space ||
         (is_fixed_in(loop, address) && !calls_any(loop, {"barrier"}));
}

// An atomic that may leave its word as it is: a compare-and-swap, a minimum or a maximum.
struct Proposal {
  const llvm::Value* address;
  const llvm::Value* expected = nullptr;
};

std::optional<Proposal> proposal_in(const llvm::Instruction& instruction) {
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    return Proposal{swap->getPointerOperand(), swap->getCompareOperand()};
  }
  if (primitive_name(instruction) != "atomic") return std::nullopt;
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
  const auto operation = known != nullptr ? Atomic(known->getZExtValue()) : Atomic::add;
  if (operation == Atomic::compare_and_swap)
    return Proposal{instruction.getOperand(1), instruction.getOperand(4)};
  const bool is_extreme = (operation >= Atomic::signed_min && operation <= Atomic::unsigned_max) ||
                          operation == Atomic::float_min || operation == Atomic::float_max;
  return is_extreme ? std::optional(Proposal{instruction.getOperand(1)}) : std::nullopt;
}

// The loads that give it the value to expect, or tell whether it is worth making. A stale value
// there only costs another try.
void find_first_guesses(const llvm::Instruction& atomic, const Proposal& proposal,
                        const Loads& loads, const Flow& flow,
                        llvm::DenseSet<const llvm::Value*>& guesses) {
  if (proposal.expected != nullptr && atomic.use_empty()) return;  // there is no other try
  const llvm::Value* variable = llvm::getUnderlyingObject(proposal.address, 0);
  for (const llvm::LoadInst* load : loads) {
    if (llvm::getUnderlyingObject(load->getPointerOperand(), 0) == variable &&
        flow.dominators().dominates(load, &atomic) && only_decides_branches(*load)) {
      guesses.insert(load);
    }
  }
  llvm::SmallVector<const llvm::Value*> pending{proposal.expected};
  while (!pending.empty()) {
    const llvm::Value* value = pending.pop_back_val();
    if (value == nullptr || !guesses.insert(value).second) continue;
    if (llvm::isa<llvm::PHINode, llvm::CastInst, llvm::SelectInst, llvm::BinaryOperator,
                  llvm::ExtractValueInst>(value)) {
      llvm::append_range(pending, llvm::cast<llvm::Instruction>(value)->operand_values());
    }
  }
}

}  // namespace

Flags::Flags(llvm::Function& function, const Flow& flow) {
  const Loads loads = all_of_kind<llvm::LoadInst>(function);
  std::vector<std::pair<const llvm::Instruction*, std::vector<const llvm::Loop*>>> readers;
  for (const llvm::Instruction* instruction : all_of_kind<llvm::Instruction>(function)) {
    if (const std::optional<Proposal> proposal = proposal_in(*instruction)) {
      find_first_guesses(*instruction, *proposal, loads, flow, guesses_);
    }
    if (!may_read_a_flag(*instruction)) continue;
    if (instruction->getType()->isIntegerTy() && only_decides_branches(*instruction))
      tests_.insert(instruction);
    std::vector<const llvm::Loop*> decided = loops_decided_by(*instruction, flow, loads);
    std::erase_if(decided,
                  [&](const llvm::Loop* loop) { return !can_wait_on(*instruction, *loop); });
    for (const llvm::Loop* loop : decided) {
      if (loop->contains(instruction)) polling_loops_.insert(loop);
    }
    readers.emplace_back(instruction, decided);
  }
  // A wait's first look may come before its loop.
  for (const auto& [reader, decided] : readers) {
    if (llvm::any_of(decided, [&](const llvm::Loop* loop) { return polls(*loop); }))
      polls_.insert(reader);
  }
}

bool Flags::retries(const llvm::Loop& loop) const {
  return llvm::any_of(guesses_, [&](const llvm::Value* guess) {
    return is_atomic_update(*guess) && proposal_in(*llvm::cast<llvm::Instruction>(guess)) &&
           loop.contains(llvm::cast<llvm::Instruction>(guess));
  });
}

Manner Flags::manner_of(const llvm::Instruction& load, Manner declared) const {
  if (declared != Manner::block_atomic && polls_.contains(&load)) return Manner::poll;
  const bool is_test = declared == Manner::uncached && tests_.contains(&load);
  return is_test || (declared <= Manner::uncached && guesses_.contains(&load)) ? Manner::flag_test
                                                                               : declared;
}

}  // namespace kstudy::emulator
