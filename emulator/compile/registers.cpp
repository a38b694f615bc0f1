#include "emulator/compile/registers.hpp"

#include <algorithm>
#include <queue>

namespace kstudy::emulator {
namespace {

struct Lifetime {
  std::uint32_t first = nowhere;
  std::uint32_t last = 0;
  std::uint32_t assigned = nowhere;
};

void for_each_register(Kernel& kernel, Instruction& instruction, auto visit) {
  const auto visit_register = [&](Operand& operand) {
    if (!is_constant(operand)) visit(operand);
  };
  const auto visit_edge = [&](std::uint32_t number) {
    const Edge& edge = kernel.edges[number];
    for (Move& move : std::span(kernel.moves).subspan(edge.first_move, edge.move_count)) {
      visit_register(move.to);
      visit_register(move.from);
    }
  };
  for (Operand* operand : {&instruction.result, &instruction.second_result, &instruction.a,
                           &instruction.b, &instruction.c}) {
    visit_register(*operand);
  }
  if (instruction.opcode == Opcode::jump) visit_edge(instruction.extra);
  if (instruction.opcode == Opcode::repeat) {
    visit_edge(kernel.loops[instruction.extra].edge);
    for (Operand& decider : kernel.loops[instruction.extra].deciders) visit_register(decider);
  }
  if (instruction.opcode == Opcode::branch) {
    visit_edge(kernel.branches[instruction.extra].edges);
    visit_edge(kernel.branches[instruction.extra].edges + 1);
  }
}

std::vector<Lifetime> find_lifetimes(Kernel& kernel) {
  std::vector<Lifetime> lifetimes(kernel.registers);
  for (std::uint32_t at = 0; at < kernel.code.size(); ++at) {
    Instruction& instruction = kernel.code[at];
    for_each_register(kernel, instruction, [&](Operand operand) {
      Lifetime& lifetime = lifetimes[number_of(operand)];
      lifetime = {std::min(lifetime.first, at), at};
    });
    if (instruction.opcode != Opcode::repeat) continue;
    // What a loop reads from before it is needed again in its next turn.
    const std::uint32_t start = kernel.start_of(kernel.loops[instruction.extra]);
    for (Lifetime& lifetime : lifetimes) {
      if (lifetime.first < start && lifetime.last >= start) lifetime.last = at;
    }
  }
  return lifetimes;
}

}  // namespace

void reuse_registers(Kernel& kernel, std::span<const Operand> argument_registers) {
  std::vector<Lifetime> lifetimes = find_lifetimes(kernel);
  kernel.registers = 0;
  for (const Operand operand : argument_registers)
    lifetimes[number_of(operand)].assigned = kernel.registers++;

  const auto assign = [&](std::uint32_t begin, std::uint32_t end) {
    using Ending = std::pair<std::uint32_t, std::uint32_t>;  // the last use, and the register
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> in_use;
    std::vector<std::uint32_t> free;
    for (std::uint32_t at = begin; at < end; ++at) {
      // Only after their last use, so that no result overwrites an operand of its own instruction.
      for (; !in_use.empty() && in_use.top().first < at; in_use.pop())
        free.push_back(in_use.top().second);
      for_each_register(kernel, kernel.code[at], [&](Operand& operand) {
        Lifetime& lifetime = lifetimes[number_of(operand)];
        if (lifetime.assigned == nowhere) {
          if (free.empty()) free.push_back(kernel.registers++);
          lifetime.assigned = free.back();
          free.pop_back();
          in_use.emplace(lifetime.last, lifetime.assigned);
        }
        operand = register_operand(lifetime.assigned);
      });
    }
  };
  for (std::size_t i = 0; i < kernel.functions.size(); ++i) {
    Function& function = kernel.functions[i];
    function.first_register = kernel.registers;
    assign(function.entry,
           i + 1 < kernel.functions.size() ? kernel.functions[i + 1].entry : kernel.entry);
    function.register_count = kernel.registers - function.first_register;
  }
  assign(kernel.entry, kernel.code.size());
}

}  // namespace kstudy::emulator
