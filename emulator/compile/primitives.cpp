#include "emulator/compile/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "emulator/compile/accesses.hpp"
#include "emulator/compile/arithmetic.hpp"
#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

class PrimitiveCall {
 public:
  PrimitiveCall(Values& values, llvm::CallInst& call)
      : values_(values), code_(values.code), call_(call), name_(primitive_name(call)) {}

  Operands lower(const Flags& flags) {
    if (name_ == "unsupported") throw Unsupported{literal(0)};
    if (name_ == "unset") return unset();
    if (name_ == "special") return {code_.special(Special(constant(0)))};
    if (name_ == "math") return {math()};
    if (name_ == "atomic") {
      // An order that is only known at run time may be the strongest.
      const auto order = code_.known_number(argument(6));
      return {lower_atomic(
          code_, flags, call_,
          {Atomic(constant(0)), argument(1), constant(2), argument(3), argument(4),
           Scope(constant(5)), order ? MemoryOrder(*order) : MemoryOrder::acquire_release})};
    }
    if (name_ == "fence") {
      lower_fence(code_, Scope(constant(0)), MemoryOrder::acquire_release);
      return {};
    }
    const Instruction plain = instruction();
    if (!call_.getType()->isVoidTy() && (plain.opcode != Opcode::barrier || !call_.use_empty())) {
      return {code_.compute(plain)};
    }
    code_.emit(plain);
    return {};
  }

 private:
  Operand argument(unsigned number) { return values_.one(call_.getArgOperand(number)); }

  std::uint8_t constant(unsigned number) {
    const std::optional<std::uint64_t> known = code_.known_number(argument(number));
    if (!known) throw Unsupported{"this " + name_.str() + ", whose kind is not a constant"};
    return *known;
  }

  std::string literal(unsigned number) {
    llvm::StringRef text;
    llvm::getConstantStringInfo(call_.getArgOperand(number), text);
    return text.str();
  }

  Operands unset() {
    Operands parts;
    for (const Field& field : values_.fields_of(call_.getType())) {
      parts.push_back(code_.compute({.opcode = Opcode::unset,
                                     .bits = static_cast<std::uint8_t>(field.bits),
                                     .extra = code_.text(name_noted_on(call_))}));
    }
    return parts;
  }

  Operand math() {
    const std::optional<Operand> result =
        call_math(code_, literal(0), call_.getType(), {argument(1), argument(2)});
    if (!result) throw Unsupported{"the function " + literal(0)};
    return *result;
  }

  Operand shuffle_control() {
    const auto operand = code_.known_number(argument(3));
    const auto width = code_.known_number(argument(4));
    if (operand && width) return code_.number(*operand | *width << 32);
    return code_.compute(Opcode::insert, 64, argument(3), argument(4), code_.number(32));
  }

  // The primitives that are one instruction each.
  Instruction instruction() {
    using O = Opcode;
    if (name_ == "check_index") {
      return {.opcode = O::check_index,
              .extra = code_.text(name_noted_on(call_)),
              .a = argument(0),
              .b = argument(1)};
    }
    if (name_ == "barrier") return {.opcode = O::barrier, .a = argument(0)};
    if (name_ == "shuffle") {
      return {.opcode = O::shuffle,
              .bits = constant(2),
              .detail = constant(6),
              .extra = constant(0),
              .a = argument(1),
              .b = shuffle_control(),
              .c = argument(5)};
    }
    if (name_ == "ballot")
      return {.opcode = O::ballot, .detail = constant(2), .a = argument(0), .c = argument(1)};
    if (name_ == "match")
      return {.opcode = O::match, .detail = 1, .a = argument(0), .c = argument(1)};
    if (name_ == "reduce")
      return {.opcode = O::reduce,
              .detail = 1,
              .extra = constant(0),
              .a = argument(1),
              .c = argument(2)};
    if (name_ == "sync_wave") return {.opcode = O::sync_wave, .detail = 1, .c = argument(0)};
    if (name_ == "copy_async") {
      return {.opcode = O::copy_async,
              .bits = constant(2),
              .a = argument(0),
              .b = argument(1),
              .c = argument(3)};
    }
    if (name_ == "commit_copies") return {.opcode = O::commit_copies};
    if (name_ == "wait_copies") return {.opcode = O::wait_copies, .a = argument(0)};
    if (name_ == "space") return {.opcode = O::space, .a = argument(0)};
    if (name_ == "malloc") return {.opcode = O::allocate, .a = argument(0)};
    if (name_ == "free") return {.opcode = O::release, .a = argument(0)};
    if (name_ == "printf")
      return {.opcode = O::print, .a = argument(0), .b = argument(1), .c = argument(2)};
    if (name_ == "trap") return {.opcode = O::trap, .a = argument(0), .b = argument(1)};
    if (name_ == "rounded") {
      return {.opcode = O::rounded,
              .detail = static_cast<std::uint8_t>(4 * constant(1) + constant(2)),
              .extra = constant(0),
              .a = argument(3),
              .b = argument(4),
              .c = argument(5)};
    }
    throw Unsupported{"the unknown primitive " + name_.str()};
  }

  Values& values_;
  Builder& code_;
  llvm::CallInst& call_;
  llvm::StringRef name_;
};

}  // namespace

Operands lower_primitive(Values& values, const Flags& flags, llvm::CallInst& call) {
  return PrimitiveCall(values, call).lower(flags);
}

}  // namespace kstudy::emulator
