#include "emulator/compile/markers.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace kstudy::emulator {

llvm::StringRef primitive_name(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
  if (callee == nullptr || !callee->isDeclaration()) return {};
  llvm::StringRef name = callee->getName();
  return name.consume_front(primitive_prefix) ? name.split('.').first : llvm::StringRef();
}

llvm::CallInst* call_marker(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(result, types, false);
  const std::string symbol =
      primitive_prefix + name.str() + "." + std::to_string(reinterpret_cast<std::uintptr_t>(type));
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(symbol, type), arguments);
}

llvm::Value* unset_value(llvm::IRBuilder<>& builder, llvm::Type* type, const std::string& name) {
  llvm::CallInst* call = call_marker(builder, "unset", type, {});
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  set_name_note(*call, name);
  return call;
}

void set_name_note(llvm::Instruction& instruction, const std::string& name) {
  llvm::LLVMContext& context = instruction.getContext();
  instruction.setMetadata(name_note,
                          llvm::MDNode::get(context, llvm::MDString::get(context, name)));
}

std::string name_noted_on(const llvm::Instruction& instruction) {
  const llvm::MDNode* note = instruction.getMetadata(name_note);
  return llvm::cast<llvm::MDString>(note->getOperand(0))->getString().str();
}

void set_number_note(llvm::Instruction& instruction, const char* note, std::uint64_t number) {
  llvm::LLVMContext& context = instruction.getContext();
  llvm::Constant* value = llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), number);
  instruction.setMetadata(note, llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(value)));
}

std::uint64_t number_noted_on(const llvm::Instruction& instruction, const char* note) {
  const llvm::MDNode* node = instruction.hasMetadata() ? instruction.getMetadata(note) : nullptr;
  return node ? llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue() : 0;
}

std::string source_name(const llvm::Value& value) {
  llvm::StringRef symbol = value.getName();
  // A constant table of a function is "__const.FUNCTION.NAME".
  if (symbol.starts_with("__const.")) return symbol.rsplit('.').second.str();
  const std::string full = llvm::demangle(symbol.split('.').first.str());
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < full.size(); ++i) {
    depth += full[i] == '<' || full[i] == '(' ? 1 : full[i] == '>' || full[i] == ')' ? -1 : 0;
    if (depth == 0 && full[i] == ':') start = i + 1;
  }
  return full.substr(start);
}

bool is_struct_argument(const llvm::Value* pointer) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(pointer);
  return argument != nullptr && (argument->hasByValAttr() || argument->hasByRefAttr());
}

bool is_local(const llvm::Value* pointer) {
  return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer, 0));
}

}  // namespace kstudy::emulator
