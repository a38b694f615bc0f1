// The registers and constants that stand for a kernel's LLVM values.
#pragma once

#include <llvm/IR/Instructions.h>

#include "emulator/compile/builder.hpp"
#include "emulator/compile/variables.hpp"

namespace kstudy::emulator {

// In a register every pointer is generic, whatever its address space.
class Values {
 public:
  Values(Builder& builder, Variables& variables, const llvm::DataLayout& layout);

  Builder& code;
  const llvm::DataLayout& data;

  Fields fields_of(llvm::Type* type) const;
  Operands of(llvm::Value* value);
  Operand one(llvm::Value* value) { return of(value).front(); }
  void set(const llvm::Value& value, Operands operands) { operands_[&value] = std::move(operands); }

  // The kernel's arguments become constants.
  void add_parameters(llvm::Function& kernel);
  Operand add_local(llvm::AllocaInst& local);
  // From the number that a pointer of this type is in memory, and back.
  Operand to_pointer(Operand number, llvm::Type* type);
  Operand to_number(Operand pointer, llvm::Type* type);

 private:
  void add_fields(llvm::Type* type, unsigned offset, Fields& fields) const;
  Operands of_constant(llvm::Constant& constant);
  std::uint32_t shared_object(llvm::GlobalVariable& variable);

  Variables& variables_;
  llvm::DenseMap<const llvm::Value*, Operands> operands_;
  llvm::DenseMap<const llvm::Value*, std::uint32_t> shared_objects_;
};

}  // namespace kstudy::emulator
