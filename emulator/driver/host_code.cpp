#include "emulator/driver/host_code.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "base/user_error.hpp"

namespace kstudy::emulator {
namespace {

// An EmbeddedModule.
llvm::Constant* embedded_module(llvm::Module& host, const Module& device) {
  llvm::IRBuilder<> builder(host.getContext());
  const std::string bytes = serialize(device);
  llvm::Constant* fields = llvm::ConstantStruct::getAnon(
      {builder.CreateGlobalString(bytes, "", 0, &host), builder.getInt64(bytes.size()),
       builder.getInt32(device.wave_size)});
  return new llvm::GlobalVariable(host, fields->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                  fields);
}

// Clang leaves it until after the constructors of the user's globals, which may launch kernels.
void run_first(llvm::Function& constructor) {
  llvm::Module& host = *constructor.getParent();
  auto* nothing = llvm::Function::Create(constructor.getFunctionType(),
                                         llvm::GlobalValue::PrivateLinkage, "", host);
  llvm::IRBuilder<>(llvm::BasicBlock::Create(host.getContext(), "", nothing)).CreateRetVoid();
  constructor.replaceAllUsesWith(nothing);
  llvm::appendToGlobalCtors(host, &constructor, 101);
}

}  // namespace

void embed(llvm::Module& host, const Module& device) {
  // Clang's mark of a HIP object, which has the same name in all of them here.
  if (llvm::GlobalVariable* mark = host.getNamedGlobal("__hip_cuid_")) {
    mark->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (const std::string vendor : {"__cuda", "__hip"}) {
    if (llvm::GlobalVariable* wrapper = host.getNamedGlobal(vendor + "_fatbin_wrapper")) {
      wrapper->replaceAllUsesWith(embedded_module(host, device));
      wrapper->eraseFromParent();
      run_first(*host.getFunction(vendor + "_module_ctor"));
    }
    for (const std::string call :
         {"RegisterFatBinary", "RegisterFatBinaryEnd", "UnregisterFatBinary", "RegisterFunction",
          "RegisterVar", "PushCallConfiguration", "PopCallConfiguration"}) {
      if (llvm::Function* function = host.getFunction(vendor + call)) {
        function->setName("__kstudy" + call);
      }
    }
  }
}

std::string emit_object(llvm::Module& host) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(host.getTargetTriple(), error);
  if (target == nullptr) throw UserError(error);
  llvm::TargetOptions options;
  options.UseInitArray = true;
  const std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      host.getTargetTriple(), "", "", options, llvm::Reloc::PIC_, {}, llvm::CodeGenOptLevel::None));

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(host);
  return std::string(object);
}

}  // namespace kstudy::emulator
