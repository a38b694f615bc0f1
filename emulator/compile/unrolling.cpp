#include "emulator/compile/unrolling.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

// As seen in the machine code of nvcc 13.
constexpr unsigned most_flat_turns = 64;
constexpr unsigned usual_turns = 4;
constexpr unsigned most_turns = 16;

// The value while `variable` is `now`, or null if it depends on anything else.
llvm::Constant* evaluate(llvm::Value* value, const llvm::PHINode& variable, llvm::Constant* now) {
  if (value == &variable) return now;
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr) return llvm::dyn_cast<llvm::ConstantInt>(value);
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst>(instruction)) return nullptr;
  llvm::SmallVector<llvm::Constant*> operands;
  for (llvm::Value* operand : instruction->operands()) {
    if (operands.emplace_back(evaluate(operand, variable, now)) == nullptr) return nullptr;
  }
  return llvm::ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout());
}

// The number of turns, if it is a small constant.
std::optional<unsigned> flat_turns(const llvm::Loop& loop) {
  const auto* test = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  const llvm::BasicBlock* entry = loop.getLoopPredecessor();
  if (test == nullptr || !loop.isLoopExiting(loop.getHeader()) || entry == nullptr) return {};
  for (const llvm::PHINode& variable : loop.getHeader()->phis()) {
    llvm::Constant* now = evaluate(variable.getIncomingValueForBlock(entry), variable, nullptr);
    for (unsigned turns = 0; now != nullptr && turns <= most_flat_turns; ++turns) {
      const llvm::Constant* holds = evaluate(test->getCondition(), variable, now);
      if (holds == nullptr) break;
      if (!loop.contains(test->getSuccessor(holds->isOneValue() ? 0 : 1))) return turns;
      now = evaluate(variable.getIncomingValueForBlock(loop.getLoopLatch()), variable, now);
    }
  }
  return {};
}

bool is_compared(const llvm::Value& value, int depth) {
  return llvm::any_of(value.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::ICmpInst>(user) ||
           (depth > 0 && llvm::isa<llvm::CastInst, llvm::BinaryOperator>(user) &&
            is_compared(*user, depth - 1));
  });
}

// The compiler unrolls a loop if it can work out the number of turns before the first. So a step
// that is not a constant must be signed, since an unsigned counter might wrap.
unsigned turns_for_counter(const llvm::PHINode& counter, const llvm::Loop& loop) {
  const auto* next =
      llvm::dyn_cast<llvm::Instruction>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr ||
      (next->getOpcode() != llvm::Instruction::Add && next->getOpcode() != llvm::Instruction::Sub &&
       !llvm::isa<llvm::GetElementPtrInst>(next))) {
    return 1;
  }
  const auto* step =
      llvm::dyn_cast<llvm::ConstantInt>(next->getOperand(next->getNumOperands() - 1));
  const bool is_signed = llvm::isa<llvm::BinaryOperator>(next) && next->hasNoSignedWrap();
  if (step != nullptr) return is_signed || step->isOne() ? most_turns : usual_turns;
  return is_signed ? usual_turns : 1;
}

// Then branches stay between the turns, and no load moves across them.
bool has_branches_around_loads(const llvm::Loop& loop, const Flow& flow) {
  const auto is_flat = [](const llvm::Loop* inner) { return flat_turns(*inner).has_value(); };
  const auto is_load = [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::LoadInst>(instruction) && !is_local(instruction.getOperand(0));
  };
  return !llvm::all_of(loop.getSubLoops(), is_flat) ||
         llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
           return flow.loops().getLoopFor(block) == &loop && llvm::any_of(*block, is_load) &&
                  !flow.dominators().dominates(block, loop.getLoopLatch());
         });
}

}  // namespace

Unrolling unrolling_of(const llvm::Loop& loop, const Flow& flow) {
  const auto asked = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  if (asked == 1 || llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return {};
  if (const auto turns = flat_turns(loop); turns && !asked) {
    return {.turns = *turns > most_turns ? most_turns : 0, .is_flat = true};
  }
  if (has_branches_around_loads(loop, flow)) return {};
  int turns = 1;
  for (const llvm::PHINode& variable : loop.getHeader()->phis()) {
    if (is_compared(variable, 3)) turns = std::max<int>(turns, turns_for_counter(variable, loop));
  }
  return {.turns = static_cast<unsigned>(turns > 1 ? std::max(asked.value_or(turns), 1) : 1)};
}

}  // namespace kstudy::emulator
