#include "emulator/machine/overflow.hpp"

#include <fmt/core.h>

namespace kstudy::emulator {
namespace {

constexpr std::int64_t int_range = std::int64_t{1} << 31;

// Unsigned arithmetic is often given a small negative number, such as a stencil's offset.
std::int64_t meant_value(std::uint64_t bits, bool is_signed) {
  const std::int64_t as_signed = static_cast<std::int32_t>(bits);
  return is_signed || (as_signed < 0 && as_signed > -65536) ? as_signed
                                                            : static_cast<std::int64_t>(bits);
}

// The result with no limit on its size, or as near as 64 bits come.
std::int64_t true_result(Opcode opcode, std::uint64_t a, std::uint64_t b, bool is_signed) {
  if (opcode == Opcode::copy) return static_cast<std::int64_t>(a);
  const std::int64_t x = meant_value(a, is_signed);
  const std::int64_t y = meant_value(b, is_signed);
  if (opcode == Opcode::sign_extend) return x;
  if (opcode == Opcode::add) return x + y;
  std::int64_t product = 0;
  const std::int64_t factor = opcode == Opcode::shift_left ? std::int64_t{1} << (b & 31) : y;
  return __builtin_mul_overflow(x, factor, &product) ? INT64_MAX : product;
}

}  // namespace

void note_wrap(Wave& wave, const Instruction& instruction) {
  const auto opcode = Opcode(instruction.extra);
  const bool is_signed = instruction.detail != 0;
  const int limit = is_signed || opcode == Opcode::sign_extend ? 31 : 32;
  for (const unsigned lane : EachLane(wave.active)) {
    const std::int64_t result = true_result(opcode, wave.values(instruction.a)[lane],
                                            wave.values(instruction.b)[lane], is_signed);
    if (result >= -int_range && result < std::int64_t{1} << limit) continue;
    LaneState& state = wave.state_of(lane);
    // The first to wrap is the cause of the others.
    if (state.wrapped == 0) state.first_wrap = {&instruction, result, limit};
    state.wrapped |= *wave.values(instruction.c);
  }
}

void check_wraps(Wave& wave, const Instruction& instruction) {
  Device& device = wave.grid->device;
  for (const unsigned lane : EachLane(wave.lane_states.empty() ? 0 : wave.active)) {
    const LaneState& state = wave.lane_states[lane];
    if ((state.wrapped & *wave.values(instruction.b)) == 0) continue;
    const Region* region = device.memory.near(wave.values(instruction.a)[lane]);
    if (region != nullptr && region->bytes < int_range) continue;
    if (wave.is_excused(instruction)) throw BlockDropped{};

    const Wrap& wrap = state.first_wrap;
    const Actor maker = wave.actor(*wrap.instruction, lane);
    const Actor user = wave.actor(instruction, lane);
    device.findings.report(FindingKind::index_overflow, {maker, user}, [&] {
      return fmt::format(
          "{} computes the index {} in 32 bits, where it wraps at 2^{}, and uses it in an address "
          "at {}",
          name_of(maker), wrap.value, wrap.limit, place_text(*user.place));
    });
    throw Abandoned{};
  }
}

}  // namespace kstudy::emulator
