#include "emulator/machine/calls.hpp"

#include <algorithm>

#include "emulator/machine/targets.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t deepest_stack = std::size_t{1} << 18;  // in words; a GPU's is far smaller

Operand register_of(const Function& function, std::uint32_t number) {
  return register_operand(function.first_register + number);
}

}  // namespace

void call(Wave& wave, const Instruction& instruction, std::uint32_t return_to) {
  const std::vector<Function>& functions = wave.grid->kernel.functions;
  if (lanes_with_an_address(wave, instruction, instruction.a) != wave.active) throw Abandoned{};
  for (const unsigned lane : EachLane(wave.active)) {
    const auto function =
        std::ranges::find(functions, wave.values(instruction.a)[lane], &Function::address);
    if (function == functions.end()) {
      wave.abandon(FindingKind::crash, instruction, lane,
                   "calls through a pointer that is not that of a device function");
    }
    std::vector<std::uint64_t>& stack = wave.state_of(lane).call_stack;
    if (stack.size() > deepest_stack) {
      wave.abandon(FindingKind::crash, instruction, lane, "recurses until its stack overflows");
    }
    for (std::uint32_t i = 0; i < function->register_count; ++i) {
      const Operand saved = register_of(*function, i);
      stack.insert(stack.end(), {wave.values(saved)[lane], wave.undefined_in(saved, lane),
                                 wave.origin(saved, lane)});
    }
    stack.push_back(return_to);
    wave.groups.push_back({function->entry, lane_bit(lane)});
  }
}

void return_from(Wave& wave, const Function& function) {
  for (const unsigned lane : EachLane(wave.active)) {
    std::vector<std::uint64_t>& stack = wave.state_of(lane).call_stack;
    wave.groups.push_back({static_cast<std::uint32_t>(stack.back()), lane_bit(lane)});
    const std::size_t frame = stack.size() - 1 - 3 * std::size_t{function.register_count};
    for (std::uint32_t i = 0; i < function.register_count; ++i) {
      const std::uint64_t* saved = &stack[frame + 3 * i];
      wave.values(register_of(function, i))[lane] = saved[0];
      wave.set_undefined(register_of(function, i), lane, saved[1], saved[2]);
    }
    stack.resize(frame);
  }
}

}  // namespace kstudy::emulator
