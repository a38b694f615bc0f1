#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <map>

#include "emulator/code/host_interface.hpp"
#include "emulator/driver/host_code.hpp"

namespace kstudy::emulator {
namespace {

// Clang's stub for a kernel. The line that matters is that of the <<<>>> which calls it.
bool is_stub(const llvm::Function& function) {
  return function.getName().contains("__device_stub__");
}

bool is_in_runtime(llvm::StringRef name) {
  name = name.ltrim('_');
  return name.starts_with("hip") || name.starts_with("cuda") || name.starts_with("kstudy");
}

// A compare-and-swap loop starts from a plain read, which need not be fresh.
bool may_be_a_guess(const llvm::LoadInst& load) {
  const auto* store =
      load.hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(load.user_back()) : nullptr;
  if (store == nullptr || !llvm::isa<llvm::AllocaInst>(store->getPointerOperand())) return false;
  return llvm::any_of(store->getPointerOperand()->users(), [](const llvm::User* reload) {
    return llvm::any_of(reload->users(), llvm::IsaPred<llvm::AtomicCmpXchgInst>);
  });
}

class Instrumenter {
 public:
  Instrumenter(llvm::Module& host, const SourceFolders& folders, int site_flags)
      : host_(host), folders_(folders), site_flags_(site_flags), builder_(host.getContext()) {}

  void instrument(llvm::Function& function) {
    const std::vector<llvm::Instruction*> original(llvm::pointer_iterator(inst_begin(function)),
                                                   llvm::pointer_iterator(inst_end(function)));
    for (llvm::Instruction* instruction : original) {
      builder_.SetInsertPoint(instruction);
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction)) {
        if (may_be_a_guess(*load)) continue;
        watch(load->isSimple() ? "read" : "poll", load->getPointerOperand(), size_of(*load));
      } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) {
        watch(store->isSimple() ? "write" : "escape", store->getPointerOperand(),
              size_of(*store->getValueOperand()));
      } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(instruction)) {
        instrument(*call);
      }
    }
  }

 private:
  struct File {
    llvm::Constant* name = nullptr;  // null unless it is the user's
    bool has_cuda_names = false;
  };

  void instrument(llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    const llvm::StringRef name = callee != nullptr ? callee->getName() : "";
    const auto argument = [&](unsigned number) { return call.getArgOperand(number); };
    if (llvm::isa<llvm::MemTransferInst>(call) || name == "memcpy" || name == "memmove") {
      watch("read", argument(1), argument(2));
      watch("write", argument(0), argument(2));
    } else if (llvm::isa<llvm::MemSetInst>(call) || name == "memset") {
      watch("write", argument(0), argument(2));
    } else if (name == "memcmp") {
      watch("read", argument(0), argument(2));
      watch("read", argument(1), argument(2));
    } else if (name == "free" || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")) {
      if (callee->isDeclaration() && call.arg_size() != 0) watch_free(call);
    } else if (name == "fwrite") {
      watch("read", argument(0), builder_.CreateMul(argument(1), argument(2)));
    } else if (!llvm::isa<llvm::IntrinsicInst>(call)) {
      if (callee != nullptr && callee->isDeclaration() && !is_in_runtime(name)) {
        // It may fill a buffer unseen, as fread does.
        for (llvm::Value* value : call.args()) {
          if (value->getType()->isPointerTy()) watch("escape", value, builder_.getInt64(-1));
        }
      }
      llvm::Constant* site = site_here(call.use_empty() ? 0 : HostSite::keeps_result);
      if (!site->isNullValue()) builder_.CreateStore(site, current_site());
    }
  }

  llvm::Value* size_of(const llvm::Value& value) {
    return builder_.getInt64(host_.getDataLayout().getTypeStoreSize(value.getType()));
  }

  void watch(const std::string& use, llvm::Value* address, llvm::Value* bytes) {
    if (llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address))) return;
    llvm::Type* pointer = builder_.getPtrTy();
    builder_.CreateCall(host_.getOrInsertFunction("__kstudy_host_" + use, builder_.getVoidTy(),
                                                  pointer, builder_.getInt64Ty(), pointer),
                        {address, builder_.CreateZExt(bytes, builder_.getInt64Ty()), site_here(0)});
  }

  void watch_free(llvm::CallBase& call) {
    llvm::Type* pointer = builder_.getPtrTy();
    const auto hook = host_.getOrInsertFunction("__kstudy_host_free", pointer, pointer, pointer);
    call.setArgOperand(0, builder_.CreateCall(hook, {call.getArgOperand(0), site_here(0)}));
  }

  llvm::Value* current_site() {
    auto* variable = llvm::cast<llvm::GlobalVariable>(
        host_.getOrInsertGlobal("__kstudy_host_site", builder_.getPtrTy()));
    variable->setThreadLocalMode(llvm::GlobalValue::InitialExecTLSModel);
    return builder_.CreateThreadLocalAddress(variable);
  }

  // A HostSite, or null in a library.
  llvm::Constant* site_here(int flags) {
    for (const llvm::DILocation* at = builder_.getCurrentDebugLocation(); at != nullptr;
         at = at->getInlinedAt()) {
      const File& file = file_of(*at);
      if (file.name == nullptr || at->getLine() == 0) continue;
      if (file.has_cuda_names) flags |= HostSite::cuda_names;
      llvm::Constant* fields = llvm::ConstantStruct::getAnon(
          {file.name, text(at->getScope()->getSubprogram()->getName()),
           builder_.getInt32(at->getLine()), builder_.getInt32(at->getColumn()),
           builder_.getInt32(flags | site_flags_)});
      return global(fields);
    }
    return llvm::ConstantPointerNull::get(builder_.getPtrTy());
  }

  const File& file_of(const llvm::DILocation& at) {
    const auto [entry, is_new] = files_.try_emplace(at.getFile());
    if (!is_new) return entry->second;
    const std::string path =
        (std::filesystem::path(at.getDirectory().str()) / at.getFilename().str())
            .lexically_normal();
    const auto holds_it = [&](const std::string& folder) {
      return path == folder || path.starts_with(folder + '/');
    };
    const auto source = llvm::MemoryBuffer::getFile(path);
    if (source && llvm::none_of(folders_.library_folders, holds_it)) {
      entry->second = {text(path),
                       llvm::Regex("cuda[A-Z]|<thrust/|<cub/").match((*source)->getBuffer())};
    }
    return entry->second;
  }

  llvm::Constant* text(llvm::StringRef text) {
    return global(llvm::ConstantDataArray::getString(host_.getContext(), text));
  }

  llvm::Constant* global(llvm::Constant* value) {
    llvm::Constant*& global = globals_[value];
    if (global == nullptr) {
      global = new llvm::GlobalVariable(host_, value->getType(), true,
                                        llvm::GlobalValue::PrivateLinkage, value);
    }
    return global;
  }

  llvm::Module& host_;
  const SourceFolders& folders_;
  int site_flags_;  // that all sites have
  llvm::IRBuilder<> builder_;
  std::map<const llvm::DIFile*, File> files_;
  std::map<llvm::Constant*, llvm::Constant*> globals_;
};

}  // namespace

void instrument(llvm::Module& host, const SourceFolders& folders, bool per_thread_stream) {
  Instrumenter instrumenter(host, folders, per_thread_stream ? HostSite::per_thread_stream : 0);
  for (llvm::Function& function : host) {
    if (function.getSubprogram() != nullptr && !is_stub(function))
      instrumenter.instrument(function);
  }
}

}  // namespace kstudy::emulator
