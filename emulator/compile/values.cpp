#include "emulator/compile/values.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "emulator/code/addresses.hpp"
#include "emulator/compile/arithmetic.hpp"
#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

constexpr unsigned storage_alignment = 16;

bool is_window(const llvm::Type* type) {
  return type->isPointerTy() && (type->getPointerAddressSpace() == shared_space ||
                                 type->getPointerAddressSpace() == local_space);
}

}  // namespace

Values::Values(Builder& builder, Variables& variables, const llvm::DataLayout& layout)
    : code(builder), data(layout), variables_(variables) {
  code.kernel.shared = {{"dynamic shared memory"}};
}

void Values::add_fields(llvm::Type* type, unsigned offset, Fields& fields) const {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
      add_fields(record->getElementType(i),
                 offset + data.getStructLayout(record)->getElementOffsetInBits(i), fields);
    }
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    for (unsigned i = 0; i < array->getNumElements(); ++i) {
      add_fields(array->getElementType(),
                 offset + i * data.getTypeAllocSizeInBits(array->getElementType()), fields);
    }
  } else if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      add_fields(vector->getElementType(),
                 offset + i * data.getTypeSizeInBits(vector->getElementType()), fields);
    }
  } else if (!type->isVoidTy()) {
    const unsigned bits = data.getTypeSizeInBits(type);
    if (bits > 64 && !type->isIntegerTy()) throw Unsupported{"a float of more than 64 bits"};
    for (unsigned done = 0; done < bits; done += 64) {
      fields.push_back({offset + done, std::min(bits - done, 64U)});
    }
  }
}

Fields Values::fields_of(llvm::Type* type) const {
  Fields fields;
  add_fields(type, 0, fields);
  return fields;
}

Operands Values::of(llvm::Value* value) {
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return of_constant(*constant);
  // Only a phi is used before it is lowered.
  const auto [entry, is_new] = operands_.try_emplace(value);
  if (is_new) {
    entry->second.resize(fields_of(value->getType()).size());
    for (Operand& operand : entry->second) operand = code.new_register();
  }
  return entry->second;
}

Operands Values::of_constant(llvm::Constant& constant) {
  llvm::Type* type = constant.getType();
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant)) {
    return Operands(fields_of(type).size(), Operand::none);
  }
  Operands operands;
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant) && !type->isVectorTy()) {
    const llvm::APInt bits =
        type->isIntegerTy() ? llvm::cast<llvm::ConstantInt>(constant).getValue()
                            : llvm::cast<llvm::ConstantFP>(constant).getValueAPF().bitcastToAPInt();
    for (const Field& field : fields_of(type)) {
      operands.push_back(code.number(bits.extractBitsAsZExtValue(field.bits, field.offset)));
    }
    return operands;
  }
  std::int64_t offset = 0;
  llvm::Value* base = type->isPointerTy()
                          ? llvm::GetPointerBaseWithConstantOffset(&constant, offset, data)
                          : nullptr;
  if (auto* global = llvm::dyn_cast_if_present<llvm::GlobalValue>(base)) {
    if (global->getAddressSpace() != shared_space)
      return {code.constant(variables_.address_of(*global, offset))};
    const std::uint32_t object = shared_object(llvm::cast<llvm::GlobalVariable>(*global));
    return {code.number(shared_window + object_offset(object) + offset)};
  }
  if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
    const std::unique_ptr<llvm::Instruction, llvm::ValueDeleter> instruction(
        expression->getAsInstruction());
    return lower_arithmetic(*this, *instruction);
  }
  for (unsigned i = 0; llvm::Constant* element = constant.getAggregateElement(i); ++i) {
    operands.append(of_constant(*element));
  }
  return operands;
}

std::uint32_t Values::shared_object(llvm::GlobalVariable& variable) {
  if (variable.isDeclaration()) return 0;
  Kernel& kernel = code.kernel;
  const auto [entry, is_new] = shared_objects_.try_emplace(&variable, kernel.shared.size());
  if (is_new) {
    const auto bytes = static_cast<std::uint32_t>(data.getTypeAllocSize(variable.getValueType()));
    const std::uint32_t offset = kernel.shared.front().offset;
    kernel.shared.push_back({"shared `" + source_name(variable) + "`", offset, bytes});
    kernel.shared.front().offset = llvm::alignTo(offset + bytes, storage_alignment);
    kernel.static_shared_bytes =
        llvm::alignTo(kernel.static_shared_bytes, variable.getAlign().valueOrOne()) + bytes;
  }
  return entry->second;
}

void Values::add_parameters(llvm::Function& kernel) {
  std::uint32_t offset = 0;
  for (llvm::Argument& argument : kernel.args()) {
    llvm::Type* in_memory = argument.getPointeeInMemoryValueType();
    llvm::Type* type = in_memory != nullptr ? in_memory : argument.getType();
    const auto bytes = static_cast<std::uint32_t>(data.getTypeStoreSize(type));
    code.kernel.parameters.push_back({offset, bytes});
    Operands operands;
    if (in_memory != nullptr) {
      operands.push_back(code.constant({Constant::Base::parameters, 0, offset}));
    } else {
      for (const Field& field : fields_of(type)) {
        operands.push_back(code.constant(
            {Constant::Base::parameter, (field.bits + 7) / 8, offset + field.offset / 8}));
      }
    }
    set(argument, operands);
    offset = llvm::alignTo(offset + bytes, storage_alignment);
  }
}

Operand Values::add_local(llvm::AllocaInst& local) {
  Kernel& kernel = code.kernel;
  const std::optional<llvm::TypeSize> bytes = local.getAllocationSize(data);
  if (!bytes) throw Unsupported{"a local array whose size is not a constant"};
  if (*bytes > largest_object || kernel.locals.size() == most_objects) {
    throw Unsupported{"more than 512 KiB of local memory in a thread"};
  }
  const std::uint32_t offset = object_offset(kernel.locals.size());
  kernel.locals.push_back({"its local `" + source_name(local) + "`", kernel.local_bytes,
                           static_cast<std::uint32_t>(*bytes)});
  kernel.local_bytes += llvm::alignTo(bytes->getFixedValue(), storage_alignment);
  return code.compute(Opcode::bit_or, 64, code.special(Special::local_window), code.number(offset));
}

Operand Values::to_pointer(Operand number, llvm::Type* type) {
  if (!is_window(type)) return number;
  const Operand window = type->getPointerAddressSpace() == shared_space
                             ? code.number(shared_window)
                             : code.special(Special::local_window);
  return code.compute(Opcode::bit_or, 64, code.compute(Opcode::copy, 32, number), window);
}

Operand Values::to_number(Operand pointer, llvm::Type* type) {
  return is_window(type) ? code.compute(Opcode::copy, 32, pointer) : pointer;
}

}  // namespace kstudy::emulator
