// The device side of one source file, as the compiler leaves it inside the host's object.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/code/instruction.hpp"
#include "emulator/code/place.hpp"

namespace kstudy::emulator {

inline constexpr std::uint32_t nowhere = ~std::uint32_t{0};

// A value that is known when the kernel starts.
struct Constant {
  enum class Base : std::uint8_t {
    zero,
    variable,    // the address of Module::variables[index]
    parameters,  // the address of the parameters
    parameter,   // `index` bytes of the parameters, from offset `value`
    special,     // Special `index`
  };
  Base base = Base::zero;
  std::uint32_t index = 0;
  std::uint64_t value = 0;  // added to an address

  auto operator<=>(const Constant&) const = default;
};

struct Move {
  Operand to;
  Operand from;
  std::uint8_t bits;
};

// A way from one basic block to the next, with the variables that it assigns.
struct Edge {
  std::uint32_t target = 0;
  std::uint32_t first_move = 0;
  std::uint32_t move_count = 0;
  std::uint32_t enters_loop = nowhere;
};

// To `edges` if the condition holds, else to the next edge.
struct Branch {
  std::uint32_t edges = 0;
  std::uint32_t join = nowhere;  // where its two ways meet again
  // With an undefined condition either way is legal, so lanes take the one that shows the most.
  bool undefined_is_true = false;
  bool ways_show_alike = false;           // then a reversed launch takes the other
  bool decides_a_loop_of_stores = false;  // then no way shows enough, and it is reported at once
};

// A variable of a loop that grows by the same step in each turn.
struct Counter {
  std::uint32_t move = 0;
  std::uint8_t wraps_at = 0;  // the power of two, if it is a 32-bit index
  std::uint16_t place = 0;
};

// What a GPU's compiler would make of a loop. Only the model asks.
struct Unrolling {
  std::uint32_t turns = 1;  // whose loads can be in flight together; 0 for all
  bool is_unrolled = false;
  bool is_flat = false;  // no loop is left, and its counters are constants
  // Then `turns` is for the copy that the compiler makes for when the inner loop has no turn.
  bool holds_a_loop = false;

  // Between its turns. They hold up only a turn that uses what it loads.
  bool has_exits() const { return is_flat && turns == 1; }
};

struct Loop {
  std::uint32_t edge = 0;  // back to its start
  bool polls = false;
  bool has_barrier = false;
  Unrolling unrolling{};
  std::vector<Counter> counters{};  // empty unless they alone decide its end
  // The variables that decide its end, if known. Once their values come again, it cannot end, or
  // not before memory changes.
  std::vector<Operand> deciders{};
  bool memory_decides_too = false;
};

// A function that could not be inlined, being recursive or called through a pointer.
struct Function {
  std::uint64_t address = 0;
  std::uint32_t entry = 0;
  std::uint32_t first_register = 0;  // its own, which a call saves
  std::uint32_t register_count = 0;
};

// A shared or local variable, at `offset` in the block's or the thread's storage.
struct Object {
  std::string name{};
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Kernel {
  std::string symbol{};
  std::string name{};         // as the source says it, without parameters
  std::string unsupported{};  // if it cannot run: "FILE:LINE: the emulator cannot run ..."
  std::vector<Parameter> parameters{};
  std::uint32_t max_threads = 0;  // from __launch_bounds__, or 0
  bool has_restrict = false;      // a pointer is declared to alias no other
  std::vector<Object> shared{};   // the first is the dynamic shared memory, which comes last
  std::vector<Object> locals{};
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t registers = 0;

  std::uint32_t entry = 0;
  std::vector<Instruction> code{};
  std::vector<Constant> constants{};
  std::vector<Move> moves{};
  std::vector<Edge> edges{};
  std::vector<Branch> branches{};
  std::vector<Loop> loops{};
  std::vector<Function> functions{};
  std::vector<Place> places{};
  std::vector<std::string> texts{};

  std::uint32_t start_of(const Loop& loop) const { return edges[loop.edge].target; }
};

// A __device__ or __constant__ variable, a static local, or a literal.
struct Variable {
  enum class Kind : std::uint8_t { device, constant, managed, read_only };
  struct Pointer {
    std::uint64_t offset;
    Constant value;
  };

  std::string symbol{};
  std::string name{};
  Kind kind = Kind::device;
  std::uint64_t bytes = 0;
  std::string contents{};  // its first bytes; the rest are zero
  std::vector<Pointer> pointers{};
};

struct Module {
  int wave_size = 32;
  std::vector<Variable> variables{};
  std::vector<Kernel> kernels{};
};

std::string serialize(const Module& module);
Module parse_module(std::string_view bytes);

}  // namespace kstudy::emulator
