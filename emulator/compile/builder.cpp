#include "emulator/compile/builder.hpp"

#include <algorithm>
#include <filesystem>

namespace kstudy::emulator {

std::string file_of(const llvm::DILocation& at) {
  return (std::filesystem::path(at.getDirectory().str()) / at.getFilename().str())
      .lexically_normal();
}

bool lies_in(const std::string& file, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return file.starts_with(folder) && (file.size() == folder.size() || file[folder.size()] == '/');
  });
}

Builder::Builder(Kernel& target, unsigned lanes, const SourceFolders& folders)
    : kernel(target), wave_size(lanes), folders_(folders) {
  number(0);  // Operand::none
  place_number();
}

Place Builder::place() const {
  Place all;
  for (const llvm::DILocation* at = location_; at != nullptr; at = at->getInlinedAt()) {
    const std::string file = file_of(*at);
    if (at->getLine() == 0 || lies_in(file, folders_.own_folders)) continue;
    const llvm::StringRef function = at->getScope()->getSubprogram()->getName().split('<').first;
    all.push_back({file, function == "operator()" ? "a function object" : function.str(),
                   static_cast<int>(at->getLine()), static_cast<int>(at->getColumn()),
                   lies_in(file, folders_.library_folders)});
  }
  Place users = all;
  std::erase_if(users, [](const Frame& frame) { return frame.in_library; });
  return users.empty() ? all : users;
}

std::uint16_t Builder::place_number() {
  const auto [known, is_new] = place_at_.try_emplace(location_, 0);
  if (!is_new || kernel.places.size() > UINT16_MAX) return known->second;
  const auto [entry, added] = place_numbers_.try_emplace(place(), kernel.places.size());
  if (added) kernel.places.push_back(entry->first);
  return known->second = entry->second;
}

Operand Builder::constant(const Constant& value) {
  const auto [entry, added] =
      constants_.try_emplace(value, constant_operand(kernel.constants.size()));
  if (added) kernel.constants.push_back(value);
  return entry->second;
}

std::optional<std::uint64_t> Builder::known_number(Operand operand) const {
  if (!is_constant(operand)) return std::nullopt;
  const Constant& known = kernel.constants[number_of(operand)];
  return known.base == Constant::Base::zero ? std::optional(known.value) : std::nullopt;
}

std::uint32_t Builder::text(const std::string& text) {
  const std::uint32_t number = std::ranges::find(kernel.texts, text) - kernel.texts.begin();
  if (number == kernel.texts.size()) kernel.texts.push_back(text);
  return number;
}

void Builder::emit(Instruction instruction) {
  const bool can_be_blamed =
      instruction.opcode > Opcode::special && instruction.opcode != Opcode::jump;
  if (can_be_blamed) instruction.place = place_number();
  instruction.depends_on_data = depends_on_data;
  kernel.code.push_back(instruction);
}

Operand Builder::compute(Instruction instruction) {
  instruction.result = new_register();
  emit(instruction);
  return instruction.result;
}

Operand Builder::compute(Opcode opcode, unsigned bits, Operand a, Operand b, Operand c) {
  const auto width = static_cast<std::uint8_t>(bits);
  return compute({.opcode = opcode, .bits = width, .detail = width, .a = a, .b = b, .c = c});
}

Operand Builder::convert(Opcode opcode, unsigned from_bits, unsigned to_bits, Operand a,
                         std::uint32_t extra) {
  return compute({.opcode = opcode,
                  .bits = static_cast<std::uint8_t>(to_bits),
                  .detail = static_cast<std::uint8_t>(from_bits),
                  .extra = extra,
                  .a = a});
}

Operand Builder::compare(Opcode opcode, unsigned bits, Operand a, Operand b, std::uint32_t extra) {
  return compute({.opcode = opcode,
                  .bits = 1,
                  .detail = static_cast<std::uint8_t>(bits),
                  .extra = extra,
                  .a = a,
                  .b = b});
}

Operand Builder::special(Special which) {
  const auto number = static_cast<std::uint32_t>(which);
  const bool is_of_launch = (which >= Special::block_dim_x && which <= Special::grid_dim_z) ||
                            which == Special::dynamic_shared_bytes ||
                            which == Special::grid_barrier || which == Special::named_barriers;
  if (is_of_launch) return constant({Constant::Base::special, number});
  return compute({.opcode = Opcode::special, .extra = number});
}

Operands Builder::repack(const Operands& values, const Fields& from, const Fields& to, int shift) {
  Operands results;
  for (const Field& wanted : to) {
    Operand result = Operand::none;
    for (std::size_t i = 0; i < from.size(); ++i) {
      const int start = static_cast<int>(from[i].offset - wanted.offset) + shift;  // in `wanted`
      const int end = start + static_cast<int>(from[i].bits);
      if (end <= 0 || start >= static_cast<int>(wanted.bits) || values[i] == Operand::none)
        continue;
      Operand part = values[i];
      if (start < 0 || (start == 0 && from[i].bits > wanted.bits)) {
        part = compute(Opcode::shift_right, wanted.bits, part, number(-start));
      }
      result =
          start <= 0 ? part : compute(Opcode::insert, wanted.bits, result, part, number(start));
    }
    results.push_back(result);
  }
  return results;
}

}  // namespace kstudy::emulator
