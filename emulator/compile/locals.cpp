#include "emulator/compile/locals.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "emulator/compile/markers.hpp"

namespace kstudy::emulator {
namespace {

std::uint64_t bytes_of(const llvm::AllocaInst& local) {
  return local.getModule()->getDataLayout().getTypeAllocSize(local.getAllocatedType());
}

// Collects the instructions that may write through the pointer, or let it escape.
void find_writers(llvm::Value& pointer, std::vector<llvm::User*>& writers,
                  llvm::SmallPtrSetImpl<llvm::Value*>& seen) {
  if (!seen.insert(&pointer).second) return;
  for (llvm::User* user : pointer.users()) {
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(user);
    if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst, llvm::PHINode,
                  llvm::SelectInst>(user)) {
      find_writers(*user, writers, seen);
    } else if (!llvm::isa<llvm::LoadInst>(user) && (!copy || copy->getRawDest() == &pointer)) {
      writers.push_back(user);
    }
  }
}

}  // namespace

void copy_struct_arguments(llvm::Function& function) {
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  for (llvm::Argument& argument : function.args()) {
    if (!argument.hasByValAttr()) continue;
    llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType(),
                                                  argument.getType()->getPointerAddressSpace(),
                                                  nullptr, argument.getName() + ".copy");
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                         bytes_of(*copy));
  }
}

void read_parameters_in_place(llvm::Function& kernel) {
  for (llvm::AllocaInst* local : all_of_kind<llvm::AllocaInst>(kernel)) {
    if (!local->getAllocatedType()->isAggregateType()) continue;
    std::vector<llvm::User*> writers;
    llvm::SmallPtrSet<llvm::Value*, 16> seen;
    find_writers(*local, writers, seen);
    auto* copy = writers.size() == 1 ? llvm::dyn_cast<llvm::MemCpyInst>(writers.front()) : nullptr;
    if (copy == nullptr || copy->getDest() != local) continue;
    llvm::Value* parameter = copy->getSource();
    if (!is_struct_argument(parameter)) continue;
    copy->eraseFromParent();
    local->replaceAllUsesWith(
        llvm::IRBuilder<>(local).CreatePointerBitCastOrAddrSpaceCast(parameter, local->getType()));
    local->eraseFromParent();
  }
}

void keep_faulty_accesses(llvm::Function& function) {
  const llvm::DataLayout& data = function.getParent()->getDataLayout();
  const auto keep = [](llvm::Instruction& value) {
    llvm::IRBuilder<> builder(value.getNextNode());
    call_marker(builder, "keep", builder.getVoidTy(), {&value});
  };
  const auto keep_if_overrun = [&](llvm::Value* pointer, std::uint64_t bytes) {
    std::int64_t offset = 0;
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(
        llvm::GetPointerBaseWithConstantOffset(pointer, offset, data));
    const bool overruns = local != nullptr && (offset < 0 || offset + bytes > bytes_of(*local));
    if (overruns) keep(*local);
    return overruns;
  };
  for (llvm::Instruction* instruction : all_of_kind<llvm::Instruction>(function)) {
    if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(instruction)) {
      llvm::Type* type = llvm::getLoadStoreType(instruction);
      const bool overruns = keep_if_overrun(pointer, data.getTypeStoreSize(type));
      // A kept pointer would keep the local that it points to in memory.
      if (llvm::isa<llvm::LoadInst>(instruction) && !type->isPointerTy() &&
          (overruns || !is_local(pointer))) {
        keep(*instruction);
      }
    } else if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(instruction)) {
      const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
      if (length == nullptr) continue;
      keep_if_overrun(copy->getRawDest(), length->getZExtValue());
      keep_if_overrun(copy->getRawSource(), length->getZExtValue());
    }
  }
}

void drop_keep_markers(llvm::Function& function) {
  for (llvm::CallInst* call : all_of_kind<llvm::CallInst>(function)) {
    if (primitive_name(*call) == "keep") call->eraseFromParent();
  }
}

void move_locals_to_heap(llvm::Function& function) {
  for (llvm::AllocaInst* local : all_of_kind<llvm::AllocaInst>(function)) {
    llvm::IRBuilder<> builder(local);
    llvm::Value* bytes = builder.getInt64(bytes_of(*local));
    llvm::Value* memory = call_marker(builder, "malloc", local->getType(), {bytes});
    local->replaceAllUsesWith(memory);
    local->eraseFromParent();
    for (llvm::ReturnInst* end : all_of_kind<llvm::ReturnInst>(function)) {
      builder.SetInsertPoint(end);
      call_marker(builder, "free", builder.getVoidTy(), {memory});
    }
  }
}

}  // namespace kstudy::emulator
