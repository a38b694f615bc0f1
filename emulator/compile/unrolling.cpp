#include "emulator/compile/unrolling.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

// As seen in the machine code of nvcc 13.
constexpr unsigned most_flat_turns = 64;
constexpr unsigned most_flat_turns_if_asked = 1024;
constexpr unsigned most_flat_turns_for_an_array = 256;
constexpr unsigned usual_turns = 4;
constexpr unsigned most_turns = 16;
constexpr unsigned predicates = 7;

std::optional<unsigned> flat_turns(const llvm::Loop& loop);
llvm::Constant* evaluate(const llvm::Loop& loop, llvm::Value* value, const llvm::PHINode& variable,
                         llvm::Constant* now);

// A range-based loop compares pointers, which stand here as bytes from the start of their array.
llvm::Constant* offset_in_array(const llvm::Loop& loop, llvm::Value* pointer,
                                const llvm::PHINode& variable, llvm::Constant* now) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  llvm::APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  llvm::Value* base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  llvm::Constant* bytes = llvm::ConstantInt::get(pointer->getContext(), offset.sext(64));
  if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(base)) return bytes;
  llvm::Constant* start =
      llvm::isa<llvm::PHINode>(base) ? evaluate(loop, base, variable, now) : nullptr;
  return start == nullptr ? nullptr : llvm::ConstantExpr::getAdd(start, bytes);
}

// The value while `variable` is `now`, in the first turn of flat loops around its own. Null if it
// depends on anything else.
llvm::Constant* evaluate(const llvm::Loop& loop, llvm::Value* value, const llvm::PHINode& variable,
                         llvm::Constant* now) {
  if (value == &variable) return now;
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
  for (const llvm::Loop* outer = &loop;
       phi != nullptr && (outer = outer->getParentLoop()) != nullptr;) {
    if (outer->getHeader() != phi->getParent() || !flat_turns(*outer)) continue;
    return evaluate(*outer, phi->getIncomingValueForBlock(outer->getLoopPredecessor()), *phi,
                    nullptr);
  }
  if (phi == nullptr && value->getType()->isPointerTy())
    return offset_in_array(loop, value, variable, now);
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr) return llvm::dyn_cast<llvm::ConstantInt>(value);
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst>(instruction) ||
      llvm::isa<llvm::PtrToIntInst>(instruction))
    return nullptr;
  llvm::SmallVector<llvm::Constant*> operands;
  for (llvm::Value* operand : instruction->operands()) {
    if (operands.emplace_back(evaluate(loop, operand, variable, now)) == nullptr) return nullptr;
  }
  return llvm::ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout());
}

bool is_asked_to_unroll(const llvm::Loop& loop) {
  return llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
         llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count") > 1;
}

// The number of turns, if it is a small constant.
std::optional<unsigned> flat_turns(const llvm::Loop& loop) {
  const auto* test = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  const llvm::BasicBlock* entry = loop.getLoopPredecessor();
  if (test == nullptr || !loop.isLoopExiting(loop.getHeader()) || entry == nullptr) return {};
  const unsigned most = is_asked_to_unroll(loop) ? most_flat_turns_if_asked : most_flat_turns;
  for (const llvm::PHINode& variable : loop.getHeader()->phis()) {
    llvm::Constant* now =
        evaluate(loop, variable.getIncomingValueForBlock(entry), variable, nullptr);
    for (unsigned turns = 0; now != nullptr && turns <= most; ++turns) {
      const llvm::Constant* holds =
          evaluate(loop, moving_condition(loop, test->getCondition()), variable, now);
      if (holds == nullptr) break;
      if (!loop.contains(test->getSuccessor(holds->isOneValue() ? 0 : 1))) return turns;
      now = evaluate(loop, variable.getIncomingValueForBlock(loop.getLoopLatch()), variable, now);
    }
  }
  return {};
}

bool has_few_turns(const llvm::Loop& loop, const Flow& flow, unsigned most);

// Whether it is the number of turns that an earlier, short loop has taken.
bool counts_few_turns(const llvm::Value* value, const Flow& flow, unsigned most) {
  using namespace llvm::PatternMatch;
  const auto* count = llvm::dyn_cast<llvm::PHINode>(value);
  if (count == nullptr) return false;
  if (!flow.loops().isLoopHeader(count->getParent())) {
    return llvm::all_of(count->incoming_values(), [&](const llvm::Value* at_an_exit) {
      return counts_few_turns(at_an_exit, flow, most);
    });
  }
  const llvm::Loop& loop = *flow.loops().getLoopFor(count->getParent());
  return match(count->getIncomingValueForBlock(loop.getLoopLatch()),
               m_Add(m_Specific(count), m_One())) &&
         llvm::any_of(count->incoming_values(), llvm::IsaPred<llvm::ConstantInt>) &&
         has_few_turns(loop, flow, most);
}

// As in `i < min(20, n)` or `i < 20 && i < n`, for a counter that starts at a constant.
bool limits_the_turns(const llvm::Loop& loop, const Flow& flow, llvm::Value* condition,
                      unsigned most) {
  using namespace llvm::PatternMatch;
  llvm::Value* a = nullptr;
  llvm::Value* b = nullptr;
  if (match(condition, m_LogicalAnd(m_Value(a), m_Value(b))))
    return limits_the_turns(loop, flow, a, most) || limits_the_turns(loop, flow, b, most);
  llvm::ICmpInst::Predicate less{};
  if (!match(condition, m_ICmp(less, m_Value(a), m_Value(b))) || !llvm::ICmpInst::isLT(less))
    return false;
  const auto* counter = llvm::dyn_cast<llvm::PHINode>(a);
  if (counter == nullptr || counter->getParent() != loop.getHeader() ||
      llvm::none_of(counter->incoming_values(), llvm::IsaPred<llvm::ConstantInt>))
    return false;
  const auto is_small = [&](const llvm::Value* end) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(end);
    return constant != nullptr && constant->getValue().ugt(1) && constant->getValue().ule(most);
  };
  // A conditional expression is still a branch here.
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(b)) {
    return llvm::any_of(phi->incoming_values(), is_small) ||
           (!loop.contains(phi) && counts_few_turns(phi, flow, most));
  }
  const bool is_signed = llvm::ICmpInst::isSigned(less);
  const llvm::ConstantRange ends = llvm::computeConstantRange(b, is_signed);
  return is_signed ? ends.getSignedMax().sle(most) : ends.getUnsignedMax().ule(most);
}

bool has_few_turns(const llvm::Loop& loop, const Flow& flow, unsigned most) {
  const auto* test = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  return loop.isInnermost() && test != nullptr && loop.isLoopExiting(loop.getHeader()) &&
         limits_the_turns(loop, flow, test->getCondition(), most);
}

// If it is asked to, or a local array might then stay in registers, the compiler writes out as many
// turns as a loop can have, with a way out after each.
bool is_flat_with_exits(const llvm::Loop& loop, const Flow& flow) {
  const bool indexes_an_array = llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
      return address != nullptr && is_local(address) && !is_fixed_in(loop, address);
    });
  });
  return (indexes_an_array || is_asked_to_unroll(loop)) &&
         has_few_turns(loop, flow,
                       indexes_an_array ? most_flat_turns_for_an_array : most_flat_turns);
}

// The most turns that the comparisons of a counter allow. A product hides their number from the
// first of the two compilers that unroll.
unsigned turns_for_comparisons(const llvm::Value& value, int depth) {
  unsigned turns = 1;
  for (const llvm::User* user : value.users()) {
    if (llvm::isa<llvm::ICmpInst>(user)) return most_turns;
    if (depth == 0 || !llvm::isa<llvm::CastInst, llvm::BinaryOperator>(user)) continue;
    const unsigned most = llvm::isa<llvm::MulOperator>(user) ? usual_turns : most_turns;
    turns = std::max(turns, std::min(most, turns_for_comparisons(*user, depth - 1)));
  }
  return turns;
}

// As in `int i` below a `size_t n`, where the compiler must allow that i wraps first.
bool may_never_reach_its_end(const llvm::PHINode& counter, bool counts_up_from_a_constant) {
  return llvm::any_of(counter.users(), [&](const llvm::User* wider) {
    if (!llvm::isa<llvm::ZExtInst, llvm::SExtInst>(wider)) return false;
    return llvm::any_of(wider->users(), [&](const llvm::User* user) {
      const auto* test = llvm::dyn_cast<llvm::ICmpInst>(user);
      return test != nullptr && (llvm::isa<llvm::ZExtInst>(wider) ||
                                 (test->isUnsigned() && !counts_up_from_a_constant));
    });
  });
}

// The compiler unrolls a loop if it can work out the number of turns before the first. So a step
// that is not a constant must be added and signed, since an unsigned counter might wrap.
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
  const bool counts_up_from_a_constant =
      step != nullptr && step->isOne() &&
      llvm::any_of(counter.incoming_values(), llvm::IsaPred<llvm::ConstantInt>);
  if (may_never_reach_its_end(counter, counts_up_from_a_constant)) return 1;
  if (counts_up_from_a_constant && counter.getType()->isIntegerTy(64)) return usual_turns;
  if (step != nullptr)
    return is_signed || step->getValue().abs().isOne() ? most_turns : usual_turns;
  return is_signed && next->getOpcode() == llvm::Instruction::Add ? usual_turns : 1;
}

// Whether the compiler can tell before the first turn when it will change.
bool is_foreseeable(const llvm::Loop& loop, const llvm::Value* value, int depth = 8) {
  if (is_fixed_in(loop, value)) return true;
  const auto& instruction = *llvm::cast<llvm::Instruction>(value);
  if (llvm::isa<llvm::PHINode>(instruction)) return instruction.getParent() == loop.getHeader();
  return depth > 0 && !instruction.isIntDivRem() && !instruction.mayReadFromMemory() &&
         llvm::all_of(instruction.operands(), [&](const llvm::Value* operand) {
           return is_foreseeable(loop, operand, depth - 1);
         });
}

bool is_flat(const llvm::Loop* loop) { return flat_turns(*loop).has_value(); }

// Whether the inner loop's first test comes out the same in every turn of the outer one.
bool starts_alike(const llvm::Loop& outer, const llvm::Loop& inner) {
  const auto* test = llvm::dyn_cast<llvm::BranchInst>(inner.getHeader()->getTerminator());
  if (test == nullptr || !inner.isLoopExiting(inner.getHeader())) return false;
  const auto at_first = [&](const auto& self, const llvm::Value* value, int depth) -> bool {
    if (is_fixed_in(outer, value)) return true;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
      return phi->getParent() == inner.getHeader() && inner.getLoopPredecessor() != nullptr &&
             is_fixed_in(outer, phi->getIncomingValueForBlock(inner.getLoopPredecessor()));
    }
    return depth > 0 && llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst>(value) &&
           llvm::all_of(llvm::cast<llvm::User>(value)->operands(),
                        [&](const llvm::Value* operand) { return self(self, operand, depth - 1); });
  };
  return at_first(at_first, test->getCondition(), 4);
}

bool stores(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, llvm::IsaPred<llvm::StoreInst>);
}

// As in `if (i < n) sum += in[i]`, but not in `x = i < n ? in[i] : 0`.
bool uses_its_own_load(const llvm::BasicBlock* block) {
  return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::LoadInst>(instruction) && instruction.isUsedInBasicBlock(block) &&
           !is_parameter(instruction.getOperand(0));
  });
}

// Such a division calls a routine for its rare cases, and no load moves across the call. One in an
// inner loop is not in the copy for when that has no turn.
bool has_a_long_division(const llvm::Loop& loop, const Flow& flow) {
  const auto is_long = [&](const llvm::Instruction& instruction) {
    const bool is_wide = instruction.isIntDivRem() && instruction.getType()->isIntegerTy(64);
    return (is_wide || instruction.getOpcode() == llvm::Instruction::FDiv) &&
           !llvm::isa<llvm::Constant>(instruction.getOperand(1)) &&
           !is_fixed_in(loop, &instruction);
  };
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    const llvm::Loop* own = flow.loops().getLoopFor(block);
    return (own == &loop || flat_turns(*own)) && llvm::any_of(*block, is_long);
  });
}

// The loop's own blocks that load, but not in every turn.
auto guarded_loads(const llvm::Loop& loop, const Flow& flow) {
  return llvm::make_filter_range(loop.blocks(), [&](const llvm::BasicBlock* block) {
    const auto is_load = [](const llvm::Instruction& instruction) {
      return llvm::isa<llvm::LoadInst>(instruction) && !is_local(instruction.getOperand(0));
    };
    return flow.loops().getLoopFor(block) == &loop && llvm::any_of(*block, is_load) &&
           !flow.dominators().dominates(block, loop.getLoopLatch());
  });
}

// No load moves across a branch between turns. One that guards no store becomes a predicate. A body
// that is long already is left as it is.
unsigned turns_that_branches_allow(const llvm::Loop& loop, const Flow& flow) {
  for (const llvm::Loop* inner : loop.getSubLoops()) {
    const auto inner_turns = flat_turns(*inner);
    if (inner_turns ? *inner_turns > usual_turns : !starts_alike(loop, *inner)) return 1;
  }
  unsigned turns = UINT_MAX;
  llvm::SmallVector<llvm::BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  for (const llvm::BasicBlock* exit : exits) {
    llvm::Value* condition = exit->getTerminator()->getOperand(0);
    if (!is_foreseeable(loop, condition)) return 1;
    if (!llvm::isa<llvm::ICmpInst>(moving_condition(loop, condition))) turns = usual_turns;
  }
  for (const llvm::BasicBlock* block : guarded_loads(loop, flow)) {
    if (stores(block)) return 1;
    turns = usual_turns;
  }
  return turns;
}

// How many of a flat loop's turns overlap, or 0 if all do.
unsigned flat_turns_in_flight(const llvm::Loop& loop, const Flow& flow, unsigned turns) {
  // No load moves across a `break`.
  if (loop.getExitingBlock() == nullptr) return 1;
  // A load holds one of the few predicate registers until the end of its guard.
  const auto guarded = guarded_loads(loop, flow);
  const unsigned in_flight = llvm::any_of(guarded, stores) ? usual_turns : predicates;
  if (turns > in_flight && llvm::any_of(guarded, uses_its_own_load)) return in_flight;
  return turns > most_turns ? most_turns : 0;
}

}  // namespace

Unrolling unrolling_of(const llvm::Loop& loop, const Flow& flow) {
  const auto asked = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count");
  if (asked == 1 || llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return {};
  if (const auto turns = flat_turns(loop)) {
    if (asked && *turns > static_cast<unsigned>(*asked))
      return {.turns = std::min<unsigned>(*asked, usual_turns), .is_unrolled = true};
    return {
        .turns = flat_turns_in_flight(loop, flow, *turns), .is_unrolled = true, .is_flat = true};
  }
  if (!asked && is_flat_with_exits(loop, flow)) return {.is_unrolled = true, .is_flat = true};
  // Unrolling for an unknown number of turns would put such a call under a new condition.
  if (calls_any(loop, {"shuffle", "ballot", "match", "reduce", "sync_wave"})) return {};
  int turns = 1;
  for (const llvm::PHINode& variable : loop.getHeader()->phis()) {
    turns = std::max<int>(
        turns, std::min(turns_for_comparisons(variable, 3), turns_for_counter(variable, loop)));
  }
  if (!asked && is_asked_to_unroll(loop)) turns = std::min<int>(turns, usual_turns);
  if (turns > 1) turns = std::max(asked.value_or(turns), 1);
  turns = std::min<unsigned>(turns, turns_that_branches_allow(loop, flow));
  return {.turns = has_a_long_division(loop, flow) ? 1U : turns,
          .is_unrolled = turns > 1,
          .holds_a_loop = !llvm::all_of(loop.getSubLoops(), is_flat)};
}

}  // namespace kstudy::emulator
