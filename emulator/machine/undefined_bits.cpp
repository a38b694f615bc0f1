#include "emulator/machine/undefined_bits.hpp"

namespace kstudy::emulator {
namespace {

using Word = std::uint64_t;

constexpr Word all = ~Word{0};

struct Known {
  Word value;
  Word undefined;

  Word may_be_set() const { return value | undefined; }
  Word may_be_clear() const { return ~value | undefined; }
};

// A carry can take a bit anywhere to its left.
Word and_leftwards(Word bits) { return bits | -bits; }

Word lowest(Word bits) { return bits & -bits; }

// Whether the defined bits settle it, as those of a key do above an index that is not set.
bool is_surely_below(Known a, Known b) { return a.may_be_set() < ~b.may_be_clear(); }

Word undefined_bits(const Instruction& instruction, Known a, Known b, Known c) {
  const unsigned unused = 64 - instruction.detail;
  const auto widened = [&](Word bits) {
    return static_cast<std::int64_t>(bits << unused) >> unused;
  };
  const Word either = a.undefined | b.undefined;
  switch (instruction.opcode) {
    case Opcode::copy:
      return a.undefined;
    case Opcode::sign_extend:
      return widened(a.undefined);
    case Opcode::multiply:
      return and_leftwards(a.undefined * lowest(b.may_be_set()) |
                           b.undefined * lowest(a.may_be_set()));
    case Opcode::add:
    case Opcode::subtract:
      return and_leftwards(either);
    case Opcode::bit_and:
      return either & a.may_be_set() & b.may_be_set();
    case Opcode::bit_or:
      return either & a.may_be_clear() & b.may_be_clear();
    case Opcode::bit_xor:
      return either;
    case Opcode::shift_left:
      return b.undefined != 0 ? all : b.value < 64 ? a.undefined << b.value : 0;
    case Opcode::shift_right:
      return b.undefined != 0 ? all : b.value < 64 ? a.undefined >> b.value : 0;
    case Opcode::shift_right_signed:
      return b.undefined != 0 ? all : widened(a.undefined) >> std::min<Word>(b.value, 63);
    case Opcode::reverse_bytes:
      return __builtin_bswap64(a.undefined) >> unused;
    case Opcode::trailing_zeros:
      return (a.value & ~and_leftwards(a.undefined)) != 0 ? 0 : all;
    case Opcode::equal:
    case Opcode::not_equal:
      return ((a.value ^ b.value) & ~either) != 0 ? 0 : all;
    case Opcode::less:
    case Opcode::less_equal:
      return is_surely_below(a, b) || is_surely_below(b, a) ? 0 : all;
    case Opcode::minimum:
      return is_surely_below(a, b) ? a.undefined : is_surely_below(b, a) ? b.undefined : all;
    case Opcode::maximum:
      return is_surely_below(a, b) ? b.undefined : is_surely_below(b, a) ? a.undefined : all;
    case Opcode::select:
      if (a.undefined != 0) return b.undefined | c.undefined | (b.value ^ c.value);
      return a.value != 0 ? b.undefined : c.undefined;
    case Opcode::insert:
      return a.undefined | b.undefined << c.value;
    default:
      return all;
  }
}

}  // namespace

void follow_undefined_bits(const Wave& wave, const Instruction& instruction, Lanes lanes) {
  for (const unsigned lane : EachLane(lanes)) {
    const auto known = [&](Operand operand) {
      return Known{wave.values(operand)[lane], wave.undefined_in(operand, lane)};
    };
    const Known a = known(instruction.a);
    const Known b = known(instruction.b);
    const Word bits =
        undefined_bits(instruction, a, b, known(instruction.c)) & low_bits(instruction.bits);
    const bool selects = instruction.opcode == Opcode::select;
    if (bits == 0) continue;
    const bool from_b = b.undefined != 0 && (!selects || a.value != 0);
    const Operand source = a.undefined != 0 ? instruction.a
                           : from_b         ? instruction.b
                                            : instruction.c;
    wave.set_undefined(instruction.result, lane, bits, wave.origin(source, lane));
  }
}

}  // namespace kstudy::emulator
