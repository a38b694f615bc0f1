#include "emulator/counters/instruction_counts.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include "emulator/code/math_functions.hpp"
#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::uint32_t largest_copied_argument = 128;  // bytes, as seen with nvcc 13

// What the compiler knows of a value.
struct Knowledge {
  std::size_t depth = 0;  // of the innermost loop in which it changes
  bool is_constant = false;
  bool is_picked_bytes = false;      // of other values, by shifts and masks
  std::uint32_t argument_bytes = 0;  // of the struct argument into which it points
  std::uint32_t made_at = nowhere;   // by arithmetic other than a copy
  bool is_scrambled = false;         // so it does not know the step from one turn to the next
  bool is_local = false;             // as an address
  bool may_differ = false;           // between the lanes of a wave
};

struct OpenLoop {
  std::uint32_t entry;  // the instruction before it
  Unrolling unrolling;
};

bool scrambles(Opcode opcode) {
  return (opcode >= Opcode::bit_and && opcode <= Opcode::bit_xor) ||
         (opcode >= Opcode::shift_right && opcode <= Opcode::maximum_signed);
}

float math_call(const Instruction& instruction) {
  constexpr std::array<std::string_view, 5> roundings{"floor", "ceil", "trunc", "rint", "round"};
  const std::string_view name = math_functions()[instruction.extra].name;
  if (std::ranges::count(roundings, name) != 0) return 2;
  const float for_a_float = name == "pow" ? 60 : 20;
  return instruction.detail > 32 ? 3 * for_a_float : for_a_float;
}

class Counting {
 public:
  explicit Counting(const Kernel& kernel)
      : kernel_(kernel), counts_(kernel.code.size()), registers_(kernel.registers) {}

  std::vector<Compiled> run() {
    for (std::uint32_t at = 0; at < kernel_.code.size(); ++at) {
      for (const Loop& loop : kernel_.loops) {
        if (kernel_.start_of(loop) == at) enter(loop, at);
      }
      count(kernel_.code[at], at);
    }
    return std::move(counts_);
  }

 private:
  Knowledge known(Operand operand) const {
    if (!is_constant(operand)) return registers_[number_of(operand)];
    const auto [base, index, value] = kernel_.constants[number_of(operand)];
    if (base == Constant::Base::parameters) {
      const auto next = std::ranges::upper_bound(kernel_.parameters, value, {}, &Parameter::offset);
      return {.is_constant = true, .argument_bytes = std::prev(next)->bytes};
    }
    return {0, base == Constant::Base::zero || base == Constant::Base::variable};
  }

  std::span<const Move> moves_of(std::uint32_t edge) const {
    return {kernel_.moves.data() + kernel_.edges[edge].first_move, kernel_.edges[edge].move_count};
  }

  void enter(const Loop& loop, std::uint32_t at) {
    open_.push_back({std::max(at, 1U) - 1, loop.unrolling});
    for (const Move& move : moves_of(loop.edge)) {
      const Knowledge first = known(move.to);
      registers_[number_of(move.to)] = {.depth = open_.size(),
                                        .is_constant = loop.unrolling.is_flat && first.is_constant,
                                        .may_differ = first.may_differ};
    }
  }

  void cross(std::uint32_t edge) {
    for (const Move& move : moves_of(edge)) registers_[number_of(move.to)] = known(move.from);
  }

  float division(const Instruction& instruction) const {
    // That of 64 bits has a short way for operands that fit 32, which a product seldom does.
    const float wide = maker_of(instruction.a) == Opcode::multiply ? 90 : 28;
    if (!known(instruction.b).is_constant) return instruction.bits > 32 ? wide : 20;
    const bool is_shift = !is_constant(instruction.b) ||
                          std::has_single_bit(kernel_.constants[number_of(instruction.b)].value);
    return is_shift ? 1 : instruction.bits / 8;
  }

  // A GPU picks any four bytes of two registers with one instruction, and a half of 64 bits is a
  // register by itself. Nothing, if this is no part of such a move.
  std::optional<float> byte_move(const Instruction& instruction) const {
    const bool goes_on = known(instruction.a).is_picked_bytes;
    if (instruction.opcode == Opcode::copy && goes_on) return 0;
    if (instruction.opcode == Opcode::bit_or && (goes_on || known(instruction.b).is_picked_bytes))
      return 1.0F / 3;
    if (!is_constant(instruction.b)) return std::nullopt;
    const std::uint64_t by = kernel_.constants[number_of(instruction.b)].value;
    const bool shifts =
        instruction.opcode == Opcode::shift_left || instruction.opcode == Opcode::shift_right;
    if (shifts && by % 8 == 0) return goes_on || by == 32 ? 0 : 1;
    const bool is_byte_mask = (by & 0x0101010101010101) * 0xff == by;
    if (instruction.opcode == Opcode::bit_and && is_byte_mask) return goes_on ? 0 : 1;
    return std::nullopt;
  }

  Opcode maker_of(Operand operand) const {
    const std::uint32_t at = known(operand).made_at;
    return at == nowhere ? Opcode::copy : kernel_.code[at].opcode;
  }

  bool may_differ(const Instruction& instruction) const {
    if (instruction.opcode == Opcode::special) {
      const auto which = Special(instruction.extra);
      return which < Special::block_x || which > Special::block_z;
    }
    return (instruction.opcode > Opcode::last_arithmetic && instruction.opcode != Opcode::load) ||
           known(instruction.a).may_differ || known(instruction.b).may_differ ||
           known(instruction.c).may_differ;
  }

  // Widening a float is slow. Only its use tells it from those that the emulator adds.
  void count_widenings(const Instruction& instruction) {
    const bool takes_doubles = instruction.opcode >= Opcode::float_add &&
                               instruction.opcode <= Opcode::float_fma && instruction.detail > 32;
    for (const Operand operand : {instruction.a, instruction.b, instruction.c}) {
      if (takes_doubles && maker_of(operand) == Opcode::float_resize)
        counts_[known(operand).made_at].count = figures::widening_instructions;
    }
  }

  float arithmetic(const Instruction& instruction) const {
    const float words = instruction.bits > 32 ? 2 : 1;
    const bool by_constant = known(instruction.a).is_constant || known(instruction.b).is_constant;
    // clang-format off
    switch (instruction.opcode) {
      case Opcode::copy: case Opcode::sign_extend: case Opcode::insert: return 0;
      case Opcode::add: return by_constant ? 0 : words;  // as an offset of the instruction after it
      case Opcode::address: return known(instruction.b).is_constant ? 0 : 1;
      case Opcode::multiply: return by_constant ? 1 : 2 * words - 1;
      case Opcode::divide: case Opcode::divide_signed:
      case Opcode::remainder: case Opcode::remainder_signed: return division(instruction);
      case Opcode::float_divide: case Opcode::float_sqrt: return 8 * words;
      case Opcode::math: return math_call(instruction);
      default: return instruction.detail > 32 ? 2 : 1;
    }
    // clang-format on
  }

  void count(const Instruction& instruction, std::uint32_t at) {
    Knowledge result{open_.size()};
    float count = 1;
    if (instruction.opcode <= Opcode::last_arithmetic) {
      const auto [a, b, c] =
          std::array{known(instruction.a), known(instruction.b), known(instruction.c)};
      const std::optional<float> moved = byte_move(instruction);
      result = {std::max({a.depth, b.depth, c.depth}),
                a.is_constant && b.is_constant && c.is_constant, moved.has_value(),
                std::max(a.argument_bytes, b.argument_bytes),
                instruction.opcode == Opcode::copy ? a.made_at : at};
      result.is_scrambled = a.is_scrambled || b.is_scrambled ||
                            (scrambles(instruction.opcode) && !result.is_constant &&
                             result.depth == open_.size() && result.depth > 0);
      result.is_local = a.is_local || b.is_local;
      count_widenings(instruction);
      count = result.is_constant ? 0 : moved.value_or(arithmetic(instruction));
    } else if (instruction.opcode < Opcode::load || instruction.opcode == Opcode::pad) {
      // The emulator's own checks, and indices that are read only once.
      result = {0, instruction.opcode == Opcode::special &&
                       Special(instruction.extra) == Special::local_window};
      result.is_local = result.is_constant;
      count = 0;
    } else if (instruction.opcode == Opcode::jump) {
      cross(instruction.extra);
      count = 0;
    } else if (instruction.opcode == Opcode::branch) {
      cross(kernel_.branches[instruction.extra].edges);
      cross(kernel_.branches[instruction.extra].edges + 1);
      count = known(instruction.a).is_constant ? 0 : 0.5;  // many become predicates
    } else if (instruction.opcode == Opcode::repeat) {
      open_.pop_back();
      count = kernel_.loops[instruction.extra].unrolling.turns == 1 ? 1 : 0;
    }
    // A loop that is unrolled tests its counter once for several turns.
    const bool is_a_test =
        instruction.opcode == Opcode::branch ||
        (instruction.opcode >= Opcode::equal && instruction.opcode <= Opcode::less_equal_signed);
    if (is_a_test && !open_.empty() && !open_.back().unrolling.is_flat)
      count /= open_.back().unrolling.turns;
    const bool is_hoisted = instruction.opcode < Opcode::load && result.depth < open_.size();
    counts_[is_hoisted ? open_[result.depth].entry : at].count += count;
    const Knowledge address = known(instruction.a);
    counts_[at].has_known_address = address.is_constant;
    const bool may_leave = !open_.empty() && open_.back().unrolling.has_exits();
    counts_[at].may_set_a_register =
        instruction.opcode == Opcode::store && may_leave && address.is_local && address.is_constant;
    result.may_differ = may_differ(instruction);
    counts_[at].has_one_address = !address.may_differ;
    counts_[at].has_known_step = !address.is_scrambled;
    const Opcode operand = maker_of(instruction.b);
    counts_[at].swaps_in_a_sum = instruction.opcode == Opcode::atomic &&
                                 Atomic(instruction.extra) == Atomic::compare_and_swap &&
                                 (operand == Opcode::add || operand == Opcode::float_add);
    const bool is_unrolled = !open_.empty() && open_.back().unrolling.is_unrolled;
    if (is_unrolled && !address.is_constant && address.argument_bytes <= largest_copied_argument)
      counts_[at].copied_bytes = address.argument_bytes;
    for (const Operand made : {instruction.result, instruction.second_result}) {
      if (!is_constant(made)) registers_[number_of(made)] = result;
    }
  }

  const Kernel& kernel_;
  std::vector<Compiled> counts_;
  std::vector<Knowledge> registers_;
  std::vector<OpenLoop> open_;
};

}  // namespace

std::vector<Compiled> instruction_counts(const Kernel& kernel) { return Counting(kernel).run(); }

}  // namespace kstudy::emulator
