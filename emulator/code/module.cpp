#include "emulator/code/module.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <map>
#include <sstream>

#include "base/user_error.hpp"

namespace kstudy::emulator {

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type
#define KSTUDY_FIELDS(Type, ...)              \
  template <class Archive>                    \
  void serialize(Archive& archive, Type& x) { \
    archive(__VA_ARGS__);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Inlined libraries repeat a few frames thousands of times, so each is spelled out only at first.
struct Writer : cereal::BinaryOutputArchive {
  using BinaryOutputArchive::BinaryOutputArchive;
  std::map<Frame, std::uint32_t> frames;
};

struct Reader : cereal::BinaryInputArchive {
  using BinaryInputArchive::BinaryInputArchive;
  std::vector<Frame> frames;
};

void save(cereal::BinaryOutputArchive& archive, const Frame& x) {
  auto& frames = static_cast<Writer&>(archive).frames;
  const auto [entry, is_new] = frames.try_emplace(x, frames.size());
  archive(entry->second);
  if (is_new) archive(x.file, x.function, x.line, x.column, x.in_library);
}

void load(cereal::BinaryInputArchive& archive, Frame& x) {
  auto& frames = static_cast<Reader&>(archive).frames;
  std::uint32_t number = 0;
  archive(number);
  if (number == frames.size()) {
    archive(x.file, x.function, x.line, x.column, x.in_library);
    frames.push_back(x);
  }
  x = frames.at(number);
}

KSTUDY_FIELDS(Instruction, x.opcode, x.bits, x.detail, x.depends_on_data, x.place, x.extra,
              x.result, x.second_result, x.a, x.b, x.c)
KSTUDY_FIELDS(Constant, x.base, x.index, x.value)
KSTUDY_FIELDS(Move, x.to, x.from, x.bits)
KSTUDY_FIELDS(Edge, x.target, x.first_move, x.move_count, x.enters_loop)
KSTUDY_FIELDS(Branch, x.edges, x.join, x.undefined_is_true, x.ways_show_alike,
              x.decides_a_loop_of_stores)
KSTUDY_FIELDS(Counter, x.move, x.wraps_at, x.place)
KSTUDY_FIELDS(Loop, x.edge, x.polls, x.has_barrier, x.unrolling.turns, x.unrolling.is_flat,
              x.unrolling.is_unrolled, x.unrolling.holds_a_loop, x.counters, x.deciders,
              x.memory_decides_too)
KSTUDY_FIELDS(Function, x.address, x.entry, x.first_register, x.register_count)
KSTUDY_FIELDS(Object, x.name, x.offset, x.bytes)
KSTUDY_FIELDS(Parameter, x.offset, x.bytes)
KSTUDY_FIELDS(Kernel, x.symbol, x.name, x.unsupported, x.parameters, x.max_threads, x.has_restrict,
              x.shared, x.locals, x.static_shared_bytes, x.local_bytes, x.registers, x.entry,
              x.code, x.constants, x.moves, x.edges, x.branches, x.loops, x.functions, x.places,
              x.texts)
KSTUDY_FIELDS(Variable::Pointer, x.offset, x.value)
KSTUDY_FIELDS(Variable, x.symbol, x.name, x.kind, x.bytes, x.contents, x.pointers)
KSTUDY_FIELDS(Module, x.wave_size, x.variables, x.kernels)

namespace {

// Objects from `kstudy cc` may outlive an upgrade. Raise this with any change to wave code.
constexpr int format = 6;

}  // namespace

std::string serialize(const Module& module) {
  std::ostringstream bytes;
  Writer{bytes}(format, module);
  return std::move(bytes).str();
}

Module parse_module(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  Reader archive(stream);
  int saved_format = 0;
  archive(saved_format);
  if (saved_format != format) {
    throw UserError("a kernel was compiled by another version of kstudy; build it again");
  }
  Module module;
  archive(module);
  return module;
}

}  // namespace kstudy::emulator
