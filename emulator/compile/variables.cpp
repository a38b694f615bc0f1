#include "emulator/compile/variables.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>

#include "emulator/code/addresses.hpp"
#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

std::set<const llvm::Value*> managed_variables(const llvm::Module& module) {
  std::set<const llvm::Value*> managed;
  const llvm::GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return managed;
  for (const llvm::Value* operand : annotations->getInitializer()->operands()) {
    const auto* entry = llvm::cast<llvm::User>(operand);
    llvm::StringRef text;
    if (llvm::getConstantStringInfo(entry->getOperand(1), text) && text == "kstudy_managed") {
      managed.insert(entry->getOperand(0)->stripPointerCasts());
    }
  }
  return managed;
}

Variable::Kind kind_of(const llvm::GlobalVariable& global) {
  if (global.isConstant() && !global.isExternallyInitialized()) return Variable::Kind::read_only;
  const bool is_constant = global.isConstant() || global.getAddressSpace() == constant_space;
  return is_constant ? Variable::Kind::constant : Variable::Kind::device;
}

}  // namespace

Variables::Variables(llvm::Module& module)
    : data_(module.getDataLayout()), managed_(managed_variables(module)) {
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.isExternallyInitialized() && !global.isDeclaration() &&
        global.getAddressSpace() != shared_space) {
      address_of(global);
    }
  }
}

Constant Variables::address_of(llvm::GlobalValue& global, std::int64_t offset) {
  auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable != nullptr && variable->isDeclaration()) {
    throw Unsupported{"a use of the device variable `" + source_name(global) +
                      "`, which is defined in another file"};
  }
  const auto number = static_cast<std::uint32_t>(variables_.size());
  const auto [entry, is_new] = addresses_.try_emplace(
      &global, variable != nullptr ? Constant{Constant::Base::variable, number}
                                   : Constant{.value = function_window + 16 * addresses_.size()});
  if (is_new && variable != nullptr) {
    static constexpr std::array qualifiers{"__device__", "__constant__", "__managed__", "constant"};
    const Variable::Kind kind =
        managed_.contains(variable) ? Variable::Kind::managed : kind_of(*variable);
    const std::string name = source_name(global);
    variables_.push_back(
        {global.getName().str(),
         name.empty() ? "a literal" : qualifiers[static_cast<int>(kind)] + (" `" + name + "`"),
         kind, data_.getTypeAllocSize(variable->getValueType())});
    write(number, 0, *variable->getInitializer());
  }
  Constant address = entry->second;
  address.value += offset;
  return address;
}

void Variables::write(std::uint32_t variable, std::uint64_t offset, llvm::Constant& value) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  const auto put = [&](llvm::StringRef bytes) {
    std::string& contents = variables_[variable].contents;
    contents.resize(std::max(contents.size(), offset + bytes.size()));
    contents.replace(offset, bytes.size(), bytes.data(), bytes.size());
  };
  const auto put_bits = [&](const llvm::APInt& bits) {
    put({reinterpret_cast<const char*>(bits.getRawData()), (bits.getBitWidth() + 7) / 8});
  };
  if (auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value))
    return put_bits(integer->getValue());
  if (auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
    return put_bits(real->getValueAPF().bitcastToAPInt());
  }
  if (auto* array = llvm::dyn_cast<llvm::ConstantDataSequential>(&value))
    return put(array->getRawDataValues());
  if (llvm::isa<llvm::ConstantAggregate>(value)) {
    auto* record = llvm::dyn_cast<llvm::StructType>(value.getType());
    for (unsigned i = 0; i < value.getNumOperands(); ++i) {
      llvm::Constant& element = *value.getAggregateElement(i);
      const std::uint64_t start = record != nullptr
                                      ? data_.getStructLayout(record)->getElementOffset(i)
                                      : i * data_.getTypeAllocSize(element.getType());
      write(variable, offset + start, element);
    }
    return;
  }
  std::int64_t into = 0;
  llvm::Value* base = value.getType()->isPointerTy()
                          ? llvm::GetPointerBaseWithConstantOffset(&value, into, data_)
                          : nullptr;
  if (auto* global = llvm::dyn_cast_if_present<llvm::GlobalValue>(base)) {
    const Constant address = address_of(*global, into);
    variables_[variable].pointers.push_back({offset, address});
  } else if (auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(&value); cast && cast->isCast()) {
    write(variable, offset, *cast->getOperand(0));
  }
}

}  // namespace kstudy::emulator
