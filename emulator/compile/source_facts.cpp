#include "emulator/compile/source_facts.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <bit>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

using llvm::dyn_cast;

bool is_zero(const llvm::Value* value) {
  const auto* constant = dyn_cast<llvm::Constant>(value);
  return constant != nullptr && constant->isNullValue();
}

llvm::Value* without_casts(llvm::Value* pointer) {
  while (auto* cast = dyn_cast<llvm::AddrSpaceCastOperator>(pointer)) pointer = cast->getOperand(0);
  return pointer;
}

// Clang writes the padding at the end of some structs as an array of bytes.
bool is_tail_padding(llvm::StructType& type, unsigned member) {
  const auto* array = dyn_cast<llvm::ArrayType>(type.getElementType(member));
  return member != 0 && member + 1 == type.getNumElements() && array != nullptr &&
         array->getElementType()->isIntegerTy(8) && array->getNumElements() < 16;
}

std::uint64_t padding_after(llvm::StructType& type, unsigned member, const llvm::DataLayout& data) {
  const llvm::StructLayout& layout = *data.getStructLayout(&type);
  const bool is_last = member + 1 == type.getNumElements() || is_tail_padding(type, member + 1);
  const std::uint64_t next =
      is_last ? layout.getSizeInBytes() : layout.getElementOffset(member + 1);
  return next - layout.getElementOffset(member) -
         data.getTypeAllocSize(type.getElementType(member));
}

using Gaps = std::vector<std::pair<std::uint64_t, std::uint64_t>>;  // offsets and sizes

void find_padding(llvm::Type* type, std::uint64_t offset, const llvm::DataLayout& data,
                  Gaps& gaps) {
  if (auto* array = dyn_cast<llvm::ArrayType>(type);
      array && array->getElementType()->isAggregateType()) {
    // A longer array stays in memory, where the stores to its members define the padding.
    const std::uint64_t step = data.getTypeAllocSize(array->getElementType());
    for (std::uint64_t i = 0; i < std::min<std::uint64_t>(array->getNumElements(), 32); ++i) {
      find_padding(array->getElementType(), offset + i * step, data, gaps);
    }
  } else if (auto* record = dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements() && !is_tail_padding(*record, i); ++i) {
      const std::uint64_t start = offset + data.getStructLayout(record)->getElementOffset(i);
      find_padding(record->getElementType(i), start, data, gaps);
      if (const std::uint64_t bytes = padding_after(*record, i, data)) {
        gaps.emplace_back(start + data.getTypeAllocSize(record->getElementType(i)), bytes);
      }
    }
  }
}

// -ftrivial-auto-var-init stores zeros just where a variable with no initializer is declared.
void unset_variable(llvm::Instruction& initializer, const llvm::DataLayout& data) {
  llvm::IRBuilder<> builder(&initializer);
  const auto name = [](llvm::Value* pointer) {
    return "`" + source_name(*without_casts(pointer)) + "`";
  };
  if (auto* store = dyn_cast<llvm::StoreInst>(&initializer)) {
    store->setOperand(0, unset_value(builder, store->getValueOperand()->getType(),
                                     name(store->getPointerOperand())));
  } else if (auto* fill = dyn_cast<llvm::MemSetInst>(&initializer)) {
    llvm::Value* variable = fill->getRawDest();
    fill->setValue(unset_value(builder, builder.getInt8Ty(), name(variable)));
    Gaps gaps;
    if (auto* local = dyn_cast<llvm::AllocaInst>(without_casts(variable))) {
      find_padding(local->getAllocatedType(), 0, data, gaps);
    } else if (auto* result = dyn_cast<llvm::Argument>(without_casts(variable))) {
      if (result->hasStructRetAttr()) find_padding(result->getParamStructRetType(), 0, data, gaps);
    }
    builder.SetInsertPoint(fill->getNextNode());
    for (const auto& [offset, bytes] : gaps) {
      builder.CreateMemSet(builder.CreateConstGEP1_64(builder.getInt8Ty(), variable, offset),
                           builder.getInt8(0), bytes, llvm::Align(1));
    }
  }
}

// Clang does so for no temporary, such as the `Sum()` whose constructor forgets a member.
void unset_temporary(llvm::AllocaInst& local, const llvm::DataLayout& data) {
  const auto is_constructor = [](const llvm::User* user) {
    const auto* call = dyn_cast<llvm::CallInst>(user);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    const std::string symbol = callee != nullptr ? callee->getName().str() : "";
    llvm::ItaniumPartialDemangler name;
    return !name.partialDemangle(symbol.c_str()) && name.isCtorOrDtor();
  };
  const auto constructor = llvm::find_if(local.users(), is_constructor);
  if (!local.getName().contains(".tmp") || constructor == local.user_end()) return;
  llvm::IRBuilder<> builder(&*local.getParent()->getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation(llvm::cast<llvm::CallInst>(*constructor)->getDebugLoc());
  local.setName("a temporary");
  unset_variable(
      *builder.CreateMemSet(&local, builder.getInt8(0),
                            data.getTypeAllocSize(local.getAllocatedType()), local.getAlign()),
      data);
}

std::string array_name(llvm::Value* array) {
  array = without_casts(array);
  if (auto* pointer = dyn_cast<llvm::LoadInst>(array))
    return array_name(pointer->getPointerOperand());
  auto* outer = dyn_cast<llvm::GEPOperator>(array);
  if (outer == nullptr || (array->hasName() && !array->getName().starts_with("arrayidx"))) {
    // LLVM numbers the second access to a member.
    const auto* member = dyn_cast<llvm::GetElementPtrInst>(array);
    const llvm::StringRef stem = array->getName().rtrim("0123456789");
    const bool is_numbered =
        member != nullptr && member->getFunction()->getValueSymbolTable()->lookup(stem) != nullptr;
    return "`" + (is_numbered ? stem.str() : source_name(*array)) + "`";
  }
  const std::string whole = array_name(outer->getPointerOperand());
  return whole.starts_with('`') ? "a row of " + whole : whole;
}

void note_extent(llvm::GetElementPtrInst& subscript) {
  auto* array = dyn_cast<llvm::ArrayType>(subscript.getSourceElementType());
  // A struct's last member is often declared with one element and given more.
  if (array == nullptr || subscript.getNumIndices() != 2 || !is_zero(subscript.getOperand(1)) ||
      array->getNumElements() <= 1) {
    return;
  }
  // A whole variable has its own bounds, and `a[0][n]` means all its rows as one.
  llvm::Value* base = without_casts(subscript.getPointerOperand());
  if (llvm::isa<llvm::AllocaInst>(base)) return;
  const bool is_innermost = !array->getElementType()->isArrayTy();
  if (auto* variable = dyn_cast<llvm::GlobalVariable>(base)) {
    const llvm::Type* whole = variable->getValueType();
    if (whole == array || (whole->isArrayTy() && is_innermost)) return;
  }
  if (auto* row = dyn_cast<llvm::GEPOperator>(base)) {
    const bool is_member = row->getSourceElementType()->isStructTy() && row->getNumIndices() > 1;
    if (!is_member && is_innermost && is_zero(row->getOperand(row->getNumIndices()))) return;
  }
  set_number_note(subscript, extent_note, array->getNumElements());
  set_name_note(subscript, array_name(base));
}

void note_padding(llvm::StoreInst& store, const llvm::DataLayout& data) {
  auto* member = dyn_cast<llvm::GEPOperator>(store.getPointerOperand());
  auto* record = member ? dyn_cast<llvm::StructType>(member->getSourceElementType()) : nullptr;
  if (record == nullptr || member->getNumIndices() != 2) return;
  const unsigned number = llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue();
  const std::uint64_t bytes = padding_after(*record, number, data);
  if (bytes != 0 && record->getElementType(number) == store.getValueOperand()->getType()) {
    set_number_note(store, padding_note, std::min<std::uint64_t>(bytes, 255));
  }
}

// Whether a variable's elements are accessed as something wider, as in `*(float4*)&tile[y][x]`.
// Clang then claims only the element's alignment, where a GPU's compiler makes one wide access.
bool is_widened(llvm::Value* pointer, std::uint64_t bytes, const llvm::DataLayout& data) {
  const llvm::Value* variable = llvm::getUnderlyingObject(pointer, 0);
  const auto* global = dyn_cast<llvm::GlobalVariable>(variable);
  const auto* local = dyn_cast<llvm::AllocaInst>(variable);
  if ((global == nullptr && local == nullptr) || !std::has_single_bit(bytes) || bytes > 16)
    return false;
  const auto* step = dyn_cast<llvm::GEPOperator>(without_casts(pointer));
  llvm::Type* element = step     ? step->getResultElementType()
                        : global ? global->getValueType()
                                 : local->getAllocatedType();
  while (element->isArrayTy()) element = element->getArrayElementType();
  return data.getTypeAllocSize(element) < bytes;
}

void restore_alignment(llvm::Instruction& access, const llvm::DataLayout& data) {
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access)) {
    const std::uint64_t bytes = data.getTypeStoreSize(llvm::getLoadStoreType(&access));
    if (llvm::getLoadStoreAlignment(&access).value() >= bytes || !is_widened(pointer, bytes, data))
      return;
    if (auto* load = dyn_cast<llvm::LoadInst>(&access))
      return load->setAlignment(llvm::Align(bytes));
    return llvm::cast<llvm::StoreInst>(access).setAlignment(llvm::Align(bytes));
  }
  // An assignment of a struct, and no memcpy. Its other side shows the type's alignment.
  auto* copy = dyn_cast<llvm::MemCpyInst>(&access);
  if (copy == nullptr || !copy->hasMetadata(llvm::LLVMContext::MD_tbaa_struct)) return;
  const auto* length = dyn_cast<llvm::ConstantInt>(copy->getLength());
  const std::uint64_t bytes = length != nullptr ? length->getZExtValue() : 0;
  const auto may_be_aligned = [&](llvm::Value* pointer, llvm::MaybeAlign claimed) {
    return claimed.valueOrOne().value() >= bytes || is_widened(pointer, bytes, data);
  };
  if (std::has_single_bit(bytes) && may_be_aligned(copy->getRawDest(), copy->getDestAlign()) &&
      may_be_aligned(copy->getRawSource(), copy->getSourceAlign())) {
    copy->setDestAlignment(llvm::Align(bytes));
    copy->setSourceAlignment(llvm::Align(bytes));
  }
}

void check_index(llvm::Instruction& access, llvm::GetElementPtrInst& array,
                 llvm::ArrayRef<llvm::GetElementPtrInst*> steps) {
  const std::uint64_t extent = number_noted_on(array, extent_note);
  if (extent == 0) return;
  llvm::IRBuilder<> builder(&access);
  builder.SetCurrentDebugLocation(steps.front()->getDebugLoc());
  llvm::Value* index = nullptr;
  for (llvm::GetElementPtrInst* step : steps) {
    llvm::Value* part =
        builder.CreateSExt(step->getOperand(step->getNumIndices()), builder.getInt64Ty());
    index = index == nullptr ? part : builder.CreateAdd(index, part);
  }
  const auto* known = dyn_cast<llvm::ConstantInt>(index);
  if (known != nullptr && known->getValue().ult(extent)) return;
  set_name_note(
      *call_marker(builder, "check_index", builder.getVoidTy(), {index, builder.getInt64(extent)}),
      name_noted_on(array));
}

void check_subscripts(llvm::Instruction& access, llvm::Value* pointer) {
  const auto step_to = [](llvm::Value* address) {
    return dyn_cast<llvm::GetElementPtrInst>(without_casts(address));
  };
  llvm::GetElementPtrInst* step = step_to(pointer);
  // `tile[y]` as a pointer is held to its row. `&tile[y][x]` is not: strides from it are common.
  llvm::SmallVector<llvm::GetElementPtrInst*> offsets;
  for (; step != nullptr && step->getNumIndices() == 1; step = step_to(step->getPointerOperand())) {
    offsets.push_back(step);
  }
  if (!offsets.empty()) {
    const auto counts_its_elements = [&](const llvm::GetElementPtrInst* offset) {
      return offset->getSourceElementType() == step->getResultElementType();
    };
    if (step != nullptr && step->getName().starts_with("arraydecay") &&
        llvm::all_of(offsets, counts_its_elements)) {
      check_index(access, *step, offsets);
    }
    return;
  }
  for (; step != nullptr && step->getNumIndices() > 1 && is_zero(step->getOperand(1));
       step = step_to(step->getPointerOperand())) {
    check_index(access, *step, step);
  }
}

}  // namespace

void note_source_facts(llvm::Function& function) {
  const llvm::DataLayout& data = function.getParent()->getDataLayout();
  for (llvm::Instruction* instruction : all_of_kind<llvm::Instruction>(function)) {
    restore_alignment(*instruction, data);
    if (instruction->hasMetadata(llvm::LLVMContext::MD_annotation)) {
      unset_variable(*instruction, data);
    } else if (auto* local = dyn_cast<llvm::AllocaInst>(instruction)) {
      unset_temporary(*local, data);
    } else if (auto* subscript = dyn_cast<llvm::GetElementPtrInst>(instruction)) {
      note_extent(*subscript);
    } else if (auto* store = dyn_cast<llvm::StoreInst>(instruction)) {
      note_padding(*store, data);
    }
  }
}

void add_index_checks(llvm::Function& function) {
  for (llvm::Instruction* instruction : all_of_kind<llvm::Instruction>(function)) {
    if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(instruction)) {
      check_subscripts(*instruction, pointer);
    } else if (auto* copy = dyn_cast<llvm::MemTransferInst>(instruction)) {
      check_subscripts(*copy, copy->getRawSource());
      check_subscripts(*copy, copy->getRawDest());
    } else if (primitive_name(*instruction) == "atomic") {
      check_subscripts(*instruction, instruction->getOperand(1));
    }
  }
}

}  // namespace kstudy::emulator
