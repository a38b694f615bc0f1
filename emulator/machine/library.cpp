#include "emulator/machine/library.hpp"

#include <fmt/printf.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "emulator/machine/targets.hpp"

namespace kstudy::emulator {
namespace {

// `specifier` is one conversion, such as "%-8.3f".
std::string convert(Wave& wave, unsigned lane, const std::string& specifier, std::uint64_t word) {
  const char type = specifier.back();
  if (type == 's') return fmt::sprintf(specifier, text_at(wave, lane, word));
  if (type == 'p') return fmt::sprintf(specifier, reinterpret_cast<void*>(word));
  if (std::strchr("aAeEfFgG", type) != nullptr) {
    return fmt::sprintf(specifier, std::bit_cast<double>(word));
  }
  const bool is_long = specifier.find_first_of("lzjt") != std::string::npos;
  return is_long ? fmt::sprintf(specifier, static_cast<long long>(word))
                 : fmt::sprintf(specifier, static_cast<int>(word));
}

std::string formatted(Wave& wave, unsigned lane, const std::string& format,
                      std::span<const std::uint64_t> words) {
  const auto next_word = [&] {
    const std::uint64_t word = words.empty() ? 0 : words.front();
    words = words.subspan(words.empty() ? 0 : 1);
    return word;
  };
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const std::size_t end =
        format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1) : at;
    if (end == std::string::npos) return text + format.substr(at);
    std::string specifier = format.substr(at, end - at + 1);
    at = end;
    if (specifier.size() == 1 || std::strchr("diouxXcspaAeEfFgG", format[end]) == nullptr) {
      text += specifier == "%%" ? "%" : specifier;
      continue;
    }
    for (std::size_t star = 0; (star = specifier.find('*')) != std::string::npos;) {
      specifier.replace(star, 1, std::to_string(static_cast<int>(next_word())));
    }
    try {
      text += convert(wave, lane, specifier, next_word());
    } catch (const fmt::format_error&) {
      text += specifier;
    }
  }
  return text;
}

}  // namespace

void allocate(Wave& wave, const Instruction& instruction) {
  Grid& grid = *wave.grid;
  const Place& place = grid.kernel.places[instruction.place];
  const std::string name = "the memory from malloc at " + place_text(place);
  const std::uint64_t* sizes = wave.values(instruction.a);
  lanes_with_an_address(wave, instruction, instruction.a);
  wave.assign(instruction.result, wave.active, [&](unsigned lane) -> std::uint64_t {
    try {
      return grid.device.memory
          .allocate_undefined(
              {.bytes = sizes[lane], .space = Space::heap, .name = name, .allocated_at = &place})
          .begin;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  });
  ++grid.changes;
}

void release(Wave& wave, const Instruction& instruction) {
  Memory& memory = wave.grid->device.memory;
  for (const unsigned lane : EachLane(lanes_with_an_address(wave, instruction, instruction.a))) {
    const std::uint64_t address = wave.values(instruction.a)[lane];
    if (address == 0) continue;
    Region* region = memory.at(address);
    if (region == nullptr || region->space != Space::heap) {
      wave.abandon(FindingKind::out_of_bounds, instruction, lane,
                   "frees a pointer that malloc in a kernel did not give");
    }
    if (region->freed) {
      wave.abandon(FindingKind::out_of_bounds, instruction, lane,
                   fmt::format("frees {} a second time", region->name));
    }
    memory.free(*region);
  }
  std::ranges::fill(wave.grid->last_regions, nullptr);
}

void print(Wave& wave, const Instruction& instruction) {
  for (const unsigned lane : EachLane(wave.active)) {
    std::vector<std::uint64_t> words(wave.values(instruction.c)[lane]);
    const std::size_t bytes = words.size() * sizeof(std::uint64_t);
    if (const std::byte* given =
            bytes == 0 ? nullptr : peek(wave, lane, wave.values(instruction.b)[lane], bytes)) {
      std::memcpy(words.data(), given, bytes);
    }
    const std::string format = text_at(wave, lane, wave.values(instruction.a)[lane]);
    const std::string text = formatted(wave, lane, format, words);
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  wave.assign(instruction.result, wave.active,
              [&](unsigned lane) { return wave.values(instruction.c)[lane]; });
}

void trap(Wave& wave, const Instruction& instruction) {
  const unsigned lane = first_lane(wave.active);
  if (instruction.a == Operand::none) {
    wave.abandon(FindingKind::crash, instruction, lane,
                 "traps, or reaches the end of a function that should return a value");
  }
  wave.abandon(FindingKind::crash, instruction, lane,
               text_at(wave, lane, wave.values(instruction.a)[lane]) +
                   text_at(wave, lane, wave.values(instruction.b)[lane]));
}

}  // namespace kstudy::emulator
