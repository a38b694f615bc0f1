// Appends wave code to a kernel. Each result gets a new register, until registers.hpp reuses them.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <map>

#include "emulator/code/module.hpp"
#include "emulator/compile/lower.hpp"

namespace kstudy::emulator {

std::string file_of(const llvm::DILocation& at);
bool lies_in(const std::string& file, const std::vector<std::string>& folders);

// A register holds one number of up to 64 bits, so a vector, a struct or a wider integer takes
// several. `offset` is in bits, as the value would lie in memory.
struct Field {
  unsigned offset;
  unsigned bits;
};
using Fields = llvm::SmallVector<Field, 4>;
using Operands = llvm::SmallVector<Operand, 4>;

class Builder {
 public:
  Builder(Kernel& target, unsigned lanes, const SourceFolders& folders);

  Kernel& kernel;
  unsigned wave_size;

  // Of the instructions that follow.
  void set_location(const llvm::DILocation* location) { location_ = location; }
  Place place() const;
  std::uint16_t place_number();
  bool depends_on_data = false;

  Operand new_register() { return register_operand(kernel.registers++); }
  Operand constant(const Constant& value);
  Operand number(std::uint64_t value) { return constant({.value = value}); }
  std::optional<std::uint64_t> known_number(Operand operand) const;
  std::uint32_t text(const std::string& text);

  void emit(Instruction instruction);
  // Gives the instruction a result, and returns that.
  Operand compute(Instruction instruction);
  // On operands as wide as the result.
  Operand compute(Opcode opcode, unsigned bits, Operand a, Operand b = Operand::none,
                  Operand c = Operand::none);
  Operand convert(Opcode opcode, unsigned from_bits, unsigned to_bits, Operand a,
                  std::uint32_t extra = 0);
  Operand compare(Opcode opcode, unsigned bits, Operand a, Operand b, std::uint32_t extra = 0);
  Operand special(Special which);

  // The same bits in other fields. Those that no field supplies are zero.
  Operands repack(const Operands& values, const Fields& from, const Fields& to, int shift = 0);

 private:
  const SourceFolders& folders_;
  const llvm::DILocation* location_ = nullptr;
  llvm::DenseMap<const llvm::DILocation*, std::uint16_t> place_at_;
  std::map<Place, std::uint16_t> place_numbers_;
  std::map<Constant, Operand> constants_;
};

}  // namespace kstudy::emulator
