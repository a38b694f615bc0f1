#include "emulator/compile/arithmetic.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <bit>

#include "emulator/code/math_functions.hpp"
#include "emulator/compile/wide_integers.hpp"

namespace kstudy::emulator {
namespace {

using IR = llvm::Instruction;

unsigned width_of(const llvm::Type* type) {
  return type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
}

llvm::Type* computed_as(llvm::Type* type) {
  return type->is16bitFPTy() ? llvm::Type::getDoubleTy(type->getContext()) : type;
}

Operand lower_binary(Builder& code, const IR& instruction, Operand a, Operand b) {
  llvm::Type* type = instruction.getType()->getScalarType();
  const unsigned bits = width_of(type);
  const std::uint64_t known = code.known_number(b).value_or(0);
  const auto integers = [&](Opcode opcode) { return code.compute(opcode, bits, a, b); };
  const auto floats = [&](Opcode opcode) { return compute_float(code, opcode, type, {a, b}); };
  // A shift by the width or more is undefined in C++. NVIDIA's gives 0, and AMD's wraps the count.
  if (instruction.isShift() && known == 0 && code.wave_size == 64) {
    b = code.compute(Opcode::bit_and, bits, b, code.number(std::max(bits, 32U) - 1));
  }
  // clang-format off
  switch (instruction.getOpcode()) {
    case IR::Add: return integers(Opcode::add);
    case IR::Sub: return integers(Opcode::subtract);
    case IR::Mul: return integers(Opcode::multiply);
    case IR::And: return integers(Opcode::bit_and);
    case IR::Or: return integers(Opcode::bit_or);
    case IR::Xor: return integers(Opcode::bit_xor);
    case IR::Shl: return integers(Opcode::shift_left);
    case IR::LShr: return integers(Opcode::shift_right);
    case IR::AShr: return integers(Opcode::shift_right_signed);
    case IR::SDiv: return integers(Opcode::divide_signed);
    case IR::SRem: return integers(Opcode::remainder_signed);
    case IR::UDiv:
      if (!std::has_single_bit(known)) return integers(Opcode::divide);
      return code.compute(Opcode::shift_right, bits, a, code.number(std::countr_zero(known)));
    case IR::URem:
      if (!std::has_single_bit(known)) return integers(Opcode::remainder);
      return code.compute(Opcode::bit_and, bits, a, code.number(known - 1));
    case IR::FAdd: return floats(Opcode::float_add);
    case IR::FSub: return floats(Opcode::float_subtract);
    case IR::FMul: return floats(Opcode::float_multiply);
    case IR::FDiv: return floats(Opcode::float_divide);
    default: return call_math(code, "fmod", type, {a, b}).value_or(Operand::none);
  }
  // clang-format on
}

Operand lower_comparison(Builder& code, const llvm::CmpInst& comparison, Operand a, Operand b) {
  llvm::Type* type = comparison.getOperand(0)->getType()->getScalarType();
  llvm::CmpInst::Predicate predicate = comparison.getPredicate();
  if (comparison.isFPPredicate()) {
    llvm::Type* wide = computed_as(type);
    a = resize_float(code, a, type, wide);
    b = resize_float(code, b, type, wide);
    return code.compare(Opcode::float_compare, width_of(wide), a, b, predicate);
  }
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate)) {
    std::swap(a, b);
    predicate = comparison.getSwappedPredicate();
  }
  const Opcode opcode = predicate == llvm::CmpInst::ICMP_EQ    ? Opcode::equal
                        : predicate == llvm::CmpInst::ICMP_NE  ? Opcode::not_equal
                        : predicate == llvm::CmpInst::ICMP_ULT ? Opcode::less
                        : predicate == llvm::CmpInst::ICMP_ULE ? Opcode::less_equal
                        : predicate == llvm::CmpInst::ICMP_SLT ? Opcode::less_signed
                                                               : Opcode::less_equal_signed;
  return code.compare(opcode, width_of(type), a, b);
}

Operand lower_cast(Values& values, const IR& cast, Operand a) {
  Builder& code = values.code;
  llvm::Type* from = cast.getOperand(0)->getType()->getScalarType();
  llvm::Type* to = cast.getType()->getScalarType();
  const unsigned bits = width_of(to);
  switch (cast.getOpcode()) {
    case IR::PtrToInt:
      a = values.to_number(a, from);
      return bits == 64 ? a : code.compute(Opcode::copy, bits, a);
    case IR::IntToPtr:
      return values.to_pointer(a, to);
    case IR::Trunc:
      return code.compute(Opcode::copy, bits, a);
    case IR::SExt:
      return code.convert(Opcode::sign_extend, width_of(from), bits, a);
    case IR::FPTrunc:
    case IR::FPExt:
      return resize_float(code, a, from, to);
    case IR::FPToSI:
    case IR::FPToUI:
      return float_to_integer(code, a, from, bits, cast.getOpcode() == IR::FPToSI);
    case IR::SIToFP:
    case IR::UIToFP: {
      const Opcode opcode =
          cast.getOpcode() == IR::SIToFP ? Opcode::signed_to_float : Opcode::unsigned_to_float;
      llvm::Type* wide = computed_as(to);
      return resize_float(code, code.convert(opcode, width_of(from), width_of(wide), a), wide, to);
    }
    default:
      return a;
  }
}

Operand lower_address(Values& values, llvm::GetElementPtrInst& address) {
  if (address.getType()->isVectorTy()) throw Unsupported{"a vector of pointers"};
  Builder& code = values.code;
  Operand result = values.one(address.getPointerOperand());
  std::uint64_t offset = 0;
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      offset += values.data.getStructLayout(record)->getElementOffset(known->getZExtValue());
      continue;
    }
    const std::uint64_t stride = step.getSequentialElementStride(values.data);
    if (known != nullptr) {
      offset += known->getSExtValue() * stride;
      continue;
    }
    const unsigned index_bits = std::min(width_of(step.getOperand()->getType()), 64U);
    result = code.compute({.opcode = Opcode::address,
                           .detail = static_cast<std::uint8_t>(index_bits),
                           .a = result,
                           .b = values.one(step.getOperand()),
                           .c = code.number(stride)});
  }
  return offset == 0 ? result : code.compute(Opcode::add, 64, result, code.number(offset));
}

// The number of the first register of a member of an aggregate.
std::size_t first_field(Values& values, llvm::Type* type, llvm::ArrayRef<unsigned> indices) {
  std::size_t first = 0;
  for (const unsigned index : indices) {
    const auto member = [&](unsigned i) { return llvm::ExtractValueInst::getIndexedType(type, i); };
    for (unsigned i = 0; i < index; ++i) first += values.fields_of(member(i)).size();
    type = member(index);
  }
  return first;
}

// Vectors and structs are registers side by side, so most of this makes no code.
std::optional<Operands> lower_rearrangement(Values& values, IR& instruction) {
  Builder& code = values.code;
  const auto operand = [&](unsigned number) { return values.of(instruction.getOperand(number)); };
  const auto choose = [&](unsigned index_operand, unsigned element, Operand chosen, Operand other) {
    const Operand index = values.one(instruction.getOperand(index_operand));
    if (const auto known = code.known_number(index)) return *known == element ? chosen : other;
    return code.compute(Opcode::select, 64,
                        code.compare(Opcode::equal, 64, index, code.number(element)), chosen,
                        other);
  };
  llvm::Type* whole = instruction.getOperand(0)->getType();
  Operands result;
  if (auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    const Operands all = operand(0);
    const auto* first = all.begin() + first_field(values, whole, extract->getIndices());
    result.append(first, first + values.fields_of(instruction.getType()).size());
  } else if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
    result = operand(0);
    llvm::copy(operand(1), result.begin() + first_field(values, whole, insert->getIndices()));
  } else if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
    const Operands all = operand(0);
    result = {all.front()};
    for (unsigned i = 1; i < all.size(); ++i) result[0] = choose(1, i, all[i], result[0]);
  } else if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    result = operand(0);
    for (unsigned i = 0; i < result.size(); ++i)
      result[i] = choose(2, i, operand(1).front(), result[i]);
  } else if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    Operands both = operand(0);
    both.append(operand(1));
    for (const int i : shuffle->getShuffleMask()) result.push_back(i < 0 ? Operand::none : both[i]);
  } else if (llvm::isa<llvm::BitCastInst>(instruction)) {
    result =
        code.repack(operand(0), values.fields_of(whole), values.fields_of(instruction.getType()));
  } else if (llvm::isa<llvm::FreezeInst>(instruction)) {
    result = operand(0);
  } else {
    return std::nullopt;
  }
  return result;
}

Operands lower_select(Values& values, llvm::SelectInst& select) {
  const Operands conditions = values.of(select.getCondition());
  const Operands if_true = values.of(select.getTrueValue());
  Operands results = values.of(select.getFalseValue());
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = values.code.compute(Opcode::select, select.getType()->isIntegerTy(1) ? 1 : 64,
                                     conditions[i % conditions.size()], if_true[i], results[i]);
  }
  return results;
}

}  // namespace

Operand resize_float(Builder& code, Operand value, llvm::Type* from, llvm::Type* to) {
  if (from == to) return value;
  const auto format = [](const llvm::Type* type) {
    return static_cast<std::uint32_t>(type->isHalfTy() ? Format::f16 : Format::bf16);
  };
  if (from->is16bitFPTy())
    value = code.convert(Opcode::narrow_to_double, 16, 64, value, format(from));
  if (from->isFloatTy()) value = code.convert(Opcode::float_resize, 32, 64, value);
  if (to->is16bitFPTy()) return code.convert(Opcode::double_to_narrow, 64, 16, value, format(to));
  return to->isFloatTy() ? code.convert(Opcode::float_resize, 64, 32, value) : value;
}

Operand compute_float(Builder& code, Opcode opcode, llvm::Type* type, Operands operands) {
  llvm::Type* wide = computed_as(type);
  for (Operand& operand : operands) operand = resize_float(code, operand, type, wide);
  operands.resize(3, Operand::none);
  if (opcode == Opcode::float_fma && type->isBFloatTy()) {
    // A double would lose a tiny addend, which decides a tie.
    const Operand sum = code.compute({.opcode = Opcode::rounded,
                                      .detail = 4 * static_cast<int>(Format::bf16),
                                      .extra = static_cast<std::uint32_t>(Rounded::fma),
                                      .a = operands[0],
                                      .b = operands[1],
                                      .c = operands[2]});
    return resize_float(code, sum, wide, type);
  }
  return resize_float(code,
                      code.compute(opcode, width_of(wide), operands[0], operands[1], operands[2]),
                      wide, type);
}

Operand float_to_integer(Builder& code, Operand value, llvm::Type* from, unsigned bits,
                         bool is_signed) {
  // A narrow integer is cut from a 32-bit one, and so does not saturate.
  if (bits < 32)
    return code.compute(Opcode::copy, bits, float_to_integer(code, value, from, 32, is_signed));
  llvm::Type* wide = computed_as(from);
  value = resize_float(code, value, from, wide);
  const Operand result = code.convert(
      is_signed ? Opcode::float_to_signed : Opcode::float_to_unsigned, width_of(wide), bits, value);
  if (code.wave_size == 64 || (!from->isDoubleTy() && bits != 64)) return result;
  // Where either side has 64 bits, NVIDIA turns a NaN into the top bit alone instead of 0.
  const Operand is_nan =
      code.compare(Opcode::float_compare, width_of(wide), value, value, llvm::CmpInst::FCMP_UNO);
  return code.compute(Opcode::select, 64, is_nan, code.number(std::uint64_t{1} << (bits - 1)),
                      result);
}

std::optional<Operand> call_math(Builder& code, llvm::StringRef name, llvm::Type* type,
                                 Operands operands) {
  const auto functions = math_functions();
  const auto found = std::ranges::find(functions, std::string_view(name), &MathFunction::name);
  if (found == functions.end()) return std::nullopt;
  llvm::Type* wide = llvm::Type::getDoubleTy(type->getContext());
  for (Operand& operand : operands) operand = resize_float(code, operand, type, wide);
  const Operand result =
      code.compute({.opcode = Opcode::math,
                    .detail = static_cast<std::uint8_t>(width_of(type)),
                    .extra = static_cast<std::uint32_t>(found - functions.begin()),
                    .a = operands.front(),
                    .b = operands.back()});
  return resize_float(code, result, wide, type);
}

Operands for_each_element(Values& values, llvm::ArrayRef<llvm::Value*> arguments,
                          llvm::function_ref<Operand(const Operands&)> lower) {
  llvm::SmallVector<Operands, 3> all;
  for (llvm::Value* argument : arguments) all.push_back(values.of(argument));
  Operands results;
  for (std::size_t i = 0; i < all.front().size(); ++i) {
    Operands element;
    for (const Operands& operands : all) element.push_back(operands[i % operands.size()]);
    results.push_back(lower(element));
  }
  return results;
}

Operands lower_arithmetic(Values& values, IR& instruction) {
  Builder& code = values.code;
  if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return {lower_address(values, *address)};
  if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction))
    return lower_select(values, *select);
  if (instruction.getNumOperands() != 0) {
    if (std::optional<Operands> result = lower_rearrangement(values, instruction)) return *result;
  }
  if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::CastInst>(
          instruction)) {
    throw Unsupported{std::string("LLVM's instruction ") + instruction.getOpcodeName()};
  }
  const unsigned bits = width_of(instruction.getOperand(0)->getType());
  if (std::max(bits, width_of(instruction.getType())) > 64)
    return lower_wide_integers(values, instruction);

  const llvm::SmallVector<llvm::Value*> arguments(instruction.operands());
  return for_each_element(values, arguments, [&](const Operands& x) {
    if (auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
      return lower_comparison(code, *comparison, x[0], x[1]);
    }
    if (instruction.isCast()) return lower_cast(values, instruction, x[0]);
    if (instruction.isBinaryOp()) return lower_binary(code, instruction, x[0], x[1]);
    return code.compute(Opcode::bit_xor, bits, x[0], code.number(std::uint64_t{1} << (bits - 1)));
  });
}

}  // namespace kstudy::emulator
