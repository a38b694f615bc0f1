#include "emulator/compile/builtins.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "emulator/code/lanes.hpp"
#include "emulator/compile/arithmetic.hpp"

namespace kstudy::emulator {
namespace {

namespace id = llvm::Intrinsic;

// Each class of float is a range of its bits, with the sign taken off.
Operand is_of_class(Builder& code, llvm::Type* type, Operand value, std::uint64_t classes) {
  const unsigned bits = type->getScalarSizeInBits();
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t least_normal = std::uint64_t{1} << (type->getFPMantissaWidth() - 1);
  const std::uint64_t infinity = sign - least_normal;
  const std::uint64_t quiet = infinity + least_normal / 2;
  const std::array<std::tuple<llvm::FPClassTest, std::uint64_t, std::uint64_t>, 6> ranges{
      {{llvm::fcZero, 0, 1},
       {llvm::fcSubnormal, 1, least_normal},
       {llvm::fcNormal, least_normal, infinity},
       {llvm::fcInf, infinity, infinity + 1},
       {llvm::fcSNan, infinity + 1, quiet},
       {llvm::fcQNan, quiet, sign}}};
  Operand result = Operand::none;
  for (const auto& [both_signs, first, end] : ranges) {
    for (const bool negative : {false, true}) {
      const llvm::FPClassTest side = llvm::fcNan | (negative ? llvm::fcNegative : llvm::fcPositive);
      if ((classes & both_signs & side) == 0) continue;
      const Operand offset =
          code.compute(Opcode::subtract, bits, value, code.number(first + (negative ? sign : 0)));
      result = code.compute(Opcode::bit_or, 1, result,
                            code.compare(Opcode::less, bits, offset, code.number(end - first)));
    }
  }
  return result;
}

Operand funnel_shift(Builder& code, unsigned bits, const Operands& x, bool leftwards) {
  Operand count = code.compute(Opcode::bit_and, bits, x[2], code.number(bits - 1));
  Operand rest = code.compute(Opcode::subtract, bits, code.number(bits), count);
  if (!leftwards) std::swap(count, rest);
  const Operand high = code.compute(Opcode::shift_left, bits, x[0], count);
  return code.compute(Opcode::bit_or, bits, high,
                      code.compute(Opcode::shift_right, bits, x[1], rest));
}

Operands with_overflow(Values& values, llvm::WithOverflowInst& call) {
  Builder& code = values.code;
  const unsigned bits = call.getLHS()->getType()->getScalarSizeInBits();
  const Operand a = values.one(call.getLHS());
  const Operand b = values.one(call.getRHS());
  if (call.getBinaryOp() == llvm::Instruction::Mul) {
    const Operand product = code.compute(Opcode::multiply, bits, a, b);
    const Operand back =
        code.compute(call.isSigned() ? Opcode::divide_signed : Opcode::divide, bits, product, b);
    const Operand differs = code.compare(Opcode::not_equal, bits, back, a);
    return {product, code.compute(Opcode::bit_and, 1, differs,
                                  code.compare(Opcode::not_equal, bits, b, Operand::none))};
  }
  const bool adds = call.getBinaryOp() == llvm::Instruction::Add;
  const Operand result = code.compute(adds ? Opcode::add : Opcode::subtract, bits, a, b);
  const Opcode less = call.isSigned() ? Opcode::less_signed : Opcode::less;
  const Operand went_back =
      adds ? code.compare(less, bits, result, a) : code.compare(less, bits, a, result);
  return {result,
          code.compute(Opcode::bit_xor, 1, went_back, code.compare(less, bits, b, Operand::none))};
}

// Signed. It first moves x[0] to where the sum or difference fits.
Operand saturate(Builder& code, Opcode opcode, unsigned bits, const Operands& x) {
  const bool adds = opcode == Opcode::add;
  const auto bound = [&](std::uint64_t extreme, bool of_positive) {
    const Opcode part = of_positive ? Opcode::maximum_signed : Opcode::minimum_signed;
    return code.compute(adds ? Opcode::subtract : Opcode::add, bits, code.number(extreme),
                        code.compute(part, bits, x[1], Operand::none));
  };
  const Operand raised =
      code.compute(Opcode::maximum_signed, bits, x[0], bound(lane_bit(bits - 1), !adds));
  const Operand within =
      code.compute(Opcode::minimum_signed, bits, raised, bound(low_bits(bits - 1), adds));
  return code.compute(opcode, bits, within, x[1]);
}

std::optional<Operand> lower_element(Builder& code, llvm::CallInst& call, const Operands& x) {
  llvm::Type* type = call.getArgOperand(0)->getType()->getScalarType();
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  const unsigned result_bits = call.getType()->getScalarSizeInBits();
  const auto integers = [&](Opcode opcode) { return code.compute(opcode, bits, x[0], x.back()); };
  const auto unary = [&](Opcode opcode) { return code.compute(opcode, bits, x[0]); };
  const auto floats = [&](Opcode opcode) { return compute_float(code, opcode, type, x); };
  const auto size = [&] {
    return code.compute(Opcode::bit_and, bits, x[0], code.number(low_bits(bits - 1)));
  };
  const auto math = [&](const char* name) { return call_math(code, name, type, x).value_or(x[0]); };
  const auto with_integer = [&](const char* name) {
    const Operand second = code.convert(Opcode::signed_to_float, 32, bits, x[1]);
    return bits < 32 ? std::nullopt : call_math(code, name, type, {x[0], second});
  };
  // clang-format off
  switch (call.getIntrinsicID()) {
    case id::smin: return integers(Opcode::minimum_signed);
    case id::smax: return integers(Opcode::maximum_signed);
    case id::umin: return integers(Opcode::minimum);
    case id::umax: return integers(Opcode::maximum);
    case id::ptrmask: return integers(Opcode::bit_and);
    case id::ctpop: return unary(Opcode::count_ones);
    case id::ctlz: return unary(Opcode::leading_zeros);
    case id::cttz: return unary(Opcode::trailing_zeros);
    case id::bitreverse: return unary(Opcode::reverse_bits);
    case id::bswap: return unary(Opcode::reverse_bytes);
    case id::fshl: return funnel_shift(code, bits, x, true);
    case id::fshr: return funnel_shift(code, bits, x, false);
    case id::abs:
      return code.compute(Opcode::maximum_signed, bits, x[0], code.compute(Opcode::subtract, bits, Operand::none, x[0]));
    case id::usub_sat: return code.compute(Opcode::subtract, bits, integers(Opcode::maximum), x[1]);
    case id::uadd_sat: {
      const Operand room = code.compute(Opcode::subtract, bits, code.number(low_bits(bits)), x[1]);
      return code.compute(Opcode::add, bits, code.compute(Opcode::minimum, bits, x[0], room), x[1]);
    }
    case id::sadd_sat: return saturate(code, Opcode::add, bits, x);
    case id::ssub_sat: return saturate(code, Opcode::subtract, bits, x);
    case id::sqrt: return floats(Opcode::float_sqrt);
    case id::fma:
    case id::fmuladd: return floats(Opcode::float_fma);
    case id::minnum: return floats(Opcode::float_minimum);
    case id::maxnum: return floats(Opcode::float_maximum);
    case id::fabs: return size();
    case id::copysign: {
      const Operand sign = code.compute(Opcode::bit_and, bits, x[1], code.number(lane_bit(bits - 1)));
      return code.compute(Opcode::bit_or, bits, size(), sign);
    }
    case id::is_fpclass: return is_of_class(code, type, x[0], code.known_number(x[1]).value_or(0));
    case id::fptosi_sat: return float_to_integer(code, x[0], type, result_bits, true);
    case id::fptoui_sat: return float_to_integer(code, x[0], type, result_bits, false);
    case id::nearbyint:
    case id::roundeven: return math("rint");
    case id::lround:
    case id::llround: return float_to_integer(code, math("round"), type, result_bits, true);
    case id::lrint:
    case id::llrint: return float_to_integer(code, math("rint"), type, result_bits, true);
    case id::ldexp: return with_integer("ldexp");
    case id::powi: return with_integer("pow");
    case id::expect:
    case id::expect_with_probability:
    case id::canonicalize:
    case id::launder_invariant_group: return x[0];
    default: break;
  }
  // clang-format on
  const auto has_the_type = [&](const llvm::Value* argument) {
    return argument->getType() == call.getType();
  };
  if (!type->isFloatingPointTy() || !llvm::all_of(call.args(), has_the_type)) return std::nullopt;
  llvm::StringRef name = call.getCalledFunction()->getName();
  if (name.consume_front("llvm.")) return call_math(code, name.split('.').first, type, x);
  if (auto result = call_math(code, name, type, x)) return result;
  return name.consume_back("f") ? call_math(code, name, type, x) : std::nullopt;
}

}  // namespace

Operands lower_builtin(Values& values, llvm::CallInst& call) {
  switch (call.getIntrinsicID()) {
    case id::assume:
    case id::prefetch:
    case id::lifetime_start:
    case id::lifetime_end:
    case id::experimental_noalias_scope_decl:
    case id::donothing:
      return {};
    case id::readcyclecounter:
      return {values.code.special(Special::clock)};
    case id::trap:
    case id::debugtrap:
      values.code.emit({.opcode = Opcode::trap});
      return {};
    default:
      break;
  }
  const llvm::Function& callee = *call.getCalledFunction();
  // The global operators new and delete, by their mangled names.
  const llvm::StringRef symbol = callee.getName().take_front(4);
  if (symbol == "_Znw" || symbol == "_Zna") {
    return {
        values.code.compute({.opcode = Opcode::allocate, .a = values.one(call.getArgOperand(0))})};
  }
  if (symbol == "_Zdl" || symbol == "_Zda") {
    values.code.emit({.opcode = Opcode::release, .a = values.one(call.getArgOperand(0))});
    return {};
  }
  const auto refusal = [&] {
    const std::string name = llvm::demangle(callee.getName().str());
    return Unsupported{callee.isIntrinsic()
                           ? "the built-in " + name
                           : "a call of " + name + ", which has no device code in this file"};
  };
  if (call.arg_empty() || call.getArgOperand(0)->getType()->getScalarSizeInBits() > 64)
    throw refusal();
  if (auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call))
    return with_overflow(values, *checked);
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  return for_each_element(values, arguments, [&](const Operands& element) {
    const std::optional<Operand> result = lower_element(values.code, call, element);
    if (!result) throw refusal();
    return *result;
  });
}

}  // namespace kstudy::emulator
