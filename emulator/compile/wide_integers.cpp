#include "emulator/compile/wide_integers.hpp"

namespace kstudy::emulator {
namespace {

using Wide = llvm::Instruction;

class WideIntegers {
 public:
  WideIntegers(Builder& code, Fields fields) : code_(code), fields_(std::move(fields)) {}

  Operands bitwise(Opcode opcode, Operands a, const Operands& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const bool has_zero = a[i] == Operand::none || b[i] == Operand::none;
      const Operand other = a[i] == Operand::none ? b[i] : a[i];
      a[i] = !has_zero                   ? word(opcode, a[i], b[i])
             : opcode == Opcode::bit_and ? Operand::none
                                         : other;
    }
    return a;
  }

  // Leftwards by `count`, or rightwards if that is negative.
  Operands shift(Operands a, int count, bool is_signed, const Fields& to) {
    Fields from = fields_;
    if (is_signed) {
      const Field top = from.back();
      const Operand sign = code_.compute({.opcode = Opcode::shift_right_signed,
                                          .detail = static_cast<std::uint8_t>(top.bits),
                                          .a = a.back(),
                                          .b = code_.number(63)});
      for (unsigned i = 0; i < to.size(); ++i) {
        from.push_back({top.offset + top.bits + 64 * i, 64});
        a.push_back(sign);
      }
    }
    return code_.repack(a, from, to, count);
  }

  // One step for each bit of the count.
  Operands shift(Operands a, Operand count, bool leftwards, bool is_signed) {
    for (int step = 1; step < 64 * static_cast<int>(a.size()); step *= 2) {
      const Operands moved = shift(a, leftwards ? step : -step, is_signed, fields_);
      const Operand wanted = code_.compare(
          Opcode::not_equal, 64, word(Opcode::bit_and, count, code_.number(step)), Operand::none);
      for (std::size_t i = 0; i < a.size(); ++i)
        a[i] = code_.compute(Opcode::select, 64, wanted, moved[i], a[i]);
    }
    return a;
  }

  Operand less(const Operands& a, const Operands& b, bool is_signed) {
    Operand below = code_.compare(Opcode::less, 64, a[0], b[0]);
    for (std::size_t i = 1; i < a.size(); ++i) {
      const Opcode opcode = is_signed && i + 1 == a.size() ? Opcode::less_signed : Opcode::less;
      const Operand equal = code_.compare(Opcode::equal, 64, a[i], b[i]);
      below = code_.compute(Opcode::select, 1, equal, below,
                            code_.compare(opcode, fields_[i].bits, a[i], b[i]));
    }
    return below;
  }

  Operand compare(const llvm::ICmpInst& comparison, Operands a, Operands b) {
    const auto predicate = comparison.getPredicate();
    if (comparison.isEquality()) {
      Operand differences = Operand::none;
      for (const Operand part : bitwise(Opcode::bit_xor, a, b))
        differences = word(Opcode::bit_or, differences, part);
      return code_.compare(predicate == llvm::CmpInst::ICMP_EQ ? Opcode::equal : Opcode::not_equal,
                           64, differences, Operand::none);
    }
    if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate)) std::swap(a, b);
    const Operand below = less(a, b, comparison.isSigned());
    return comparison.isStrictPredicate() ? below : word(Opcode::bit_xor, below, code_.number(1));
  }

  // Of two words each.
  Operands add(const Operands& a, const Operands& b) {
    const Operand low = word(Opcode::add, a[0], b[0]);
    const Operand carry = code_.compare(Opcode::less, 64, low, a[0]);
    return {low, top(Opcode::add, word(Opcode::add, a[1], b[1]), carry)};
  }

  Operands subtract(const Operands& a, const Operands& b) {
    const Operand borrow = code_.compare(Opcode::less, 64, a[0], b[0]);
    return {word(Opcode::subtract, a[0], b[0]),
            top(Opcode::subtract, word(Opcode::subtract, a[1], b[1]), borrow)};
  }

  Operands multiply(const Operands& a, const Operands& b) {
    const Operand first = word(Opcode::multiply, a[0], b[1]);
    const Operand crossed = word(Opcode::add, first, word(Opcode::multiply, a[1], b[0]));
    return {word(Opcode::multiply, a[0], b[0]),
            top(Opcode::add, crossed, word(Opcode::multiply_high, a[0], b[0]))};
  }

 private:
  Operand word(Opcode opcode, Operand a, Operand b) { return code_.compute(opcode, 64, a, b); }
  Operand top(Opcode opcode, Operand a, Operand b) {
    return code_.compute(opcode, fields_.back().bits, a, b);
  }

  Builder& code_;
  Fields fields_;
};

}  // namespace

Operands lower_wide_integers(Values& values, Wide& instruction) {
  llvm::Type* type = instruction.getOperand(0)->getType();
  const Unsupported refusal{std::string("the operation ") + instruction.getOpcodeName() +
                            " on more than 64 bits"};
  if (!type->isIntegerTy() || !instruction.getType()->isIntegerTy()) throw Unsupported{refusal};
  WideIntegers wide(values.code, values.fields_of(type));
  const Fields result = values.fields_of(instruction.getType());
  const Operands a = values.of(instruction.getOperand(0));
  const unsigned opcode = instruction.getOpcode();
  if (instruction.isCast()) return wide.shift(a, 0, opcode == Wide::SExt, result);

  const Operands b = values.of(instruction.getOperand(1));
  if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
    return {wide.compare(*comparison, a, b)};
  if (instruction.isShift()) {
    const bool leftwards = opcode == Wide::Shl;
    const auto count = values.code.known_number(b[0]);
    if (!count) return wide.shift(a, b[0], leftwards, opcode == Wide::AShr);
    return wide.shift(a, static_cast<int>(leftwards ? *count : -*count), opcode == Wide::AShr,
                      result);
  }
  if (opcode == Wide::And) return wide.bitwise(Opcode::bit_and, a, b);
  if (opcode == Wide::Or) return wide.bitwise(Opcode::bit_or, a, b);
  if (opcode == Wide::Xor) return wide.bitwise(Opcode::bit_xor, a, b);
  if (opcode == Wide::Add && a.size() == 2) return wide.add(a, b);
  if (opcode == Wide::Sub && a.size() == 2) return wide.subtract(a, b);
  if (opcode != Wide::Mul) throw Unsupported{refusal};
  // Promotion fills a long variable with one byte by multiplying it with 0x0101...
  const auto* byte = llvm::dyn_cast<llvm::ZExtInst>(instruction.getOperand(0));
  if (byte != nullptr && byte->getSrcTy()->isIntegerTy(8) &&
      values.code.known_number(b[0]) == 0x0101010101010101) {
    Operands filled;
    for (const Operand ones : b)
      filled.push_back(values.code.compute(Opcode::multiply, 64, a[0], ones));
    return filled;
  }
  if (a.size() != 2) throw Unsupported{refusal};
  return wide.multiply(a, b);
}

}  // namespace kstudy::emulator
