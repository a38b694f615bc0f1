#include "emulator/compile/large_cases.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

using Code = llvm::Instruction;

// What is left of the value when all fixed terms, and with `scales` all fixed factors, are taken
// off.
const llvm::Value* moving_part(const llvm::Loop& loop, const llvm::Value* value, bool scales) {
  const auto* instruction = llvm::dyn_cast<Code>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return value;
  const unsigned opcode = instruction->getOpcode();
  if (opcode == Code::SExt || opcode == Code::ZExt || opcode == Code::Trunc) {
    return moving_part(loop, instruction->getOperand(0), scales);
  }
  const bool commutes = opcode == Code::Add || (scales && opcode == Code::Mul);
  if (!commutes && opcode != Code::Sub && opcode != Code::GetElementPtr) return value;
  const auto is_fixed = [&](const llvm::Value* operand) { return is_fixed_in(loop, operand); };
  if (std::all_of(instruction->op_begin() + 1, instruction->op_end(), is_fixed)) {
    return moving_part(loop, instruction->getOperand(0), scales);
  }
  return commutes && is_fixed(instruction->getOperand(0))
             ? moving_part(loop, instruction->getOperand(1), scales)
             : value;
}

// A hash multiplies by a large odd number, and is meant to wrap.
bool is_hash_step(const Code& instruction) {
  return instruction.getOpcode() == Code::Mul &&
         llvm::any_of(instruction.operands(), [](const llvm::Value* operand) {
           const auto* factor = llvm::dyn_cast<llvm::ConstantInt>(operand);
           return factor != nullptr && factor->getValue()[0] &&
                  factor->getValue().abs().uge(1 << 16);
         });
}

// x - y / n * n is a remainder, unsigned(x) - unsigned(y) a short distance, and hi << 32 | lo
// undoes a split. Each is right although a part wraps.
bool mends_a_wrap(const Code& instruction) {
  using namespace llvm::PatternMatch;
  const auto quotient = m_TruncOrSelf(m_IDiv(m_Value(), m_Value()));
  return match(&instruction, m_Sub(m_Trunc(m_Value()), m_c_Mul(quotient, m_Value()))) ||
         match(&instruction, m_Sub(m_Trunc(m_Value()), m_Trunc(m_Value()))) ||
         match(&instruction, m_c_BinOp(m_Shl(m_Value(), m_SpecificInt(32)), m_ZExt(m_Value())));
}

bool may_wrap(const Code& instruction) {
  // So LLVM names the taking of one member from a struct that was copied in wider words.
  if (instruction.getName().contains(".extract.trunc")) return false;
  const unsigned opcode = instruction.getOpcode();
  if (opcode == Code::SExt) {
    // Arithmetic on `int` is checked itself, so this is an unsigned number that became one.
    const auto* source = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(instruction.getOperand(0));
    return instruction.getOperand(0)->getType()->isIntegerTy(32) &&
           (llvm::isa<llvm::TruncInst>(instruction.getOperand(0)) ||
            (source != nullptr && !source->hasNoSignedWrap() && source->getOpcode() != Code::Sub));
  }
  const auto is_hashed = [](const llvm::Value* operand) {
    const auto* source = llvm::dyn_cast<Code>(operand);
    return source != nullptr && is_hash_step(*source);
  };
  return instruction.getType()->isIntegerTy(32) &&
         llvm::none_of(instruction.operands(), is_hashed) &&
         (opcode == Code::Add || opcode == Code::Mul || opcode == Code::Shl ||
          opcode == Code::Trunc);
}

}  // namespace

llvm::Value* address_in(const Code& instruction) {
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
    return instruction.getOperand(0);
  const llvm::StringRef name = primitive_name(instruction);
  if (name == "atomic" || name == "copy_async") return instruction.getOperand(1);
  if (llvm::isa<llvm::StoreInst>(instruction)) return instruction.getOperand(1);
  return llvm::isa<llvm::LoadInst>(instruction) ? instruction.getOperand(0) : nullptr;
}

LargeCases::LargeCases(llvm::Function& function, const Flow& flow) {
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder()) find_counted_loop(*loop);
  follow_data(function, flow);
  for (const Code* instruction : all_of_kind<Code>(function)) {
    const llvm::Value* address = address_in(*instruction);
    if (address == nullptr) continue;
    const llvm::Value* object = llvm::getUnderlyingObject(address, 0);
    if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(object) || is_parameter(object)) continue;
    indices_[instruction] = find_indices(address);
  }
}

const CountedLoop* LargeCases::counted(const llvm::Loop& loop) const {
  const auto found = counted_.find(&loop);
  return found == counted_.end() ? nullptr : &found->second;
}

bool LargeCases::depends_on_data(const Code& instruction) const {
  const llvm::Value* address = address_in(instruction);
  return data_.contains(instruction.getParent()) ||
         data_.contains(address != nullptr ? address : &instruction);
}

void LargeCases::find_counted_loop(const llvm::Loop& loop) {
  const llvm::BasicBlock* exit = loop.getExitingBlock();
  if (exit == nullptr ||
      (exit != loop.getHeader() && exit != loop.getLoopLatch()->getSinglePredecessor()))
    return;
  CountedLoop counted{
      llvm::dyn_cast<llvm::ICmpInst>(moving_condition(loop, exit->getTerminator()->getOperand(0)))};
  if (counted.comparison == nullptr) return;
  for (llvm::PHINode& phi : loop.getHeader()->phis()) {
    const llvm::Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
    const bool fits_a_register =
        phi.getType()->isPointerTy() || phi.getType()->getPrimitiveSizeInBits() <= 64;
    if (next != &phi && fits_a_register && moving_part(loop, next, false) == &phi)
      counted.counters.push_back(&phi);
  }
  for (const llvm::Value* side : counted.comparison->operands()) {
    if (!is_fixed_in(loop, side) &&
        !llvm::is_contained(counted.counters, moving_part(loop, side, true)))
      return;
  }
  counted.has_barrier = calls_any(loop, {"barrier"});
  counted_[&loop] = counted;
}

void LargeCases::follow_data(llvm::Function& function, const Flow& flow) {
  std::vector<const llvm::Value*> pending;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const Code*>> reads_of_locals;
  for (const Code* instruction : all_of_kind<Code>(function)) {
    const llvm::Value* address = address_in(*instruction);
    if (address == nullptr || llvm::isa<llvm::StoreInst>(instruction) || is_parameter(address))
      continue;
    if (is_local(address)) {
      reads_of_locals[llvm::getUnderlyingObject(address, 0)].push_back(instruction);
    } else {
      pending.push_back(instruction);
    }
  }
  // Skipped turns leave a loop's other variables behind.
  for (const auto& [loop, counted] : counted_) {
    for (const llvm::PHINode& phi : loop->getHeader()->phis()) {
      if (!llvm::is_contained(counted.counters, &phi)) pending.push_back(&phi);
    }
  }

  while (!pending.empty()) {
    const llvm::Value* value = pending.back();
    pending.pop_back();
    if (!data_.insert(value).second) continue;
    const auto* instruction = llvm::cast<Code>(value);
    llvm::append_range(pending, value->users());
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(value)) {
      llvm::append_range(pending, reads_of_locals.lookup(
                                      llvm::getUnderlyingObject(store->getPointerOperand(), 0)));
    }
    if (!instruction->isTerminator()) continue;
    const llvm::BasicBlock* join = flow.join_of(*instruction->getParent());
    llvm::SmallVector<const llvm::BasicBlock*> blocks(llvm::successors(instruction));
    while (!blocks.empty()) {
      const llvm::BasicBlock* block = blocks.pop_back_val();
      if (block != join && data_.insert(block).second)
        llvm::append_range(blocks, llvm::successors(block));
    }
    if (join != nullptr) llvm::append_range(pending, llvm::make_pointer_range(join->phis()));
  }
}

// A mask, a remainder or a long right shift ends the search: what wraps before those does so on
// purpose.
std::uint64_t LargeCases::find_indices(const llvm::Value* address) {
  std::uint64_t bits = 0;
  llvm::SmallPtrSet<const llvm::Value*, 32> seen;
  llvm::SmallVector<const llvm::Value*> pending{address};
  while (!pending.empty()) {
    const auto* instruction = llvm::dyn_cast<Code>(pending.pop_back_val());
    if (instruction == nullptr || !seen.insert(instruction).second || is_hash_step(*instruction) ||
        mends_a_wrap(*instruction) || instruction->getType()->isFloatingPointTy() ||
        (instruction->getType()->isIntegerTy() &&
         instruction->getType()->getIntegerBitWidth() < 32)) {
      continue;
    }
    const unsigned opcode = instruction->getOpcode();
    if (may_wrap(*instruction)) {
      bits |= index_bits_.try_emplace(instruction, std::uint64_t{1} << index_bits_.size() % 64)
                  .first->second;
    }
    // A short right shift turns an index of elements into one of vectors.
    const auto* count = instruction->isShift()
                            ? llvm::dyn_cast<llvm::ConstantInt>(instruction->getOperand(1))
                            : nullptr;
    if (opcode == Code::UDiv || opcode == Code::SDiv || opcode == Code::Shl ||
        (count != nullptr && count->getValue().ult(4))) {
      pending.push_back(instruction->getOperand(0));
    } else if (opcode == Code::Add || opcode == Code::Sub || opcode == Code::Mul ||
               opcode == Code::Or || llvm::isa<llvm::MinMaxIntrinsic>(instruction) ||
               llvm::isa<llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(
                   instruction)) {
      pending.append(instruction->op_begin(), instruction->op_end());
    }
  }
  return bits;
}

}  // namespace kstudy::emulator
