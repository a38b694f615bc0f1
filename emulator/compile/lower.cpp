#include "emulator/compile/lower.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "emulator/compile/functions.hpp"
#include "emulator/compile/prepare.hpp"
#include "emulator/compile/registers.hpp"

namespace kstudy::emulator {
namespace {

// Up to LLVM 19, NVIDIA's kernels and their launch bounds are listed apart from the functions.
std::uint64_t nvidia_annotation(const llvm::Function& function, llvm::StringRef key) {
  const llvm::NamedMDNode* annotations = function.getParent()->getNamedMetadata("nvvm.annotations");
  if (annotations == nullptr) return 0;
  for (const llvm::MDNode* entry : annotations->operands()) {
    if (entry->getNumOperands() == 3 &&
        llvm::mdconst::dyn_extract_or_null<llvm::Function>(entry->getOperand(0)) == &function &&
        llvm::cast<llvm::MDString>(entry->getOperand(1))->getString() == key) {
      return llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(2))->getZExtValue();
    }
  }
  return 0;
}

bool is_kernel(const llvm::Function& function) {
  return !function.isDeclaration() &&
         (function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL ||
          function.getCallingConv() == llvm::CallingConv::PTX_Kernel ||
          nvidia_annotation(function, "kernel") != 0);
}

std::uint32_t launch_bound(const llvm::Function& kernel) {
  const auto attribute = [&](const char* name) {
    return kernel.getFnAttribute(name).getValueAsString();
  };
  std::uint32_t threads = nvidia_annotation(kernel, "maxntidx");
  attribute("nvvm.maxntid").getAsInteger(10, threads);
  attribute("amdgpu-flat-work-group-size").split(',').second.getAsInteger(10, threads);
  return threads;
}

// The functions that the kernel may call, callers first. A pointer may name any of its type.
std::vector<llvm::Function*> prepare_callees(llvm::Function& kernel, Preparer& preparer) {
  llvm::SetVector<llvm::Function*> found;
  found.insert(&kernel);
  for (std::size_t i = 0; i < found.size(); ++i) {
    preparer.prepare(*found[i], i == 0);
    for (llvm::CallInst* call : real_calls(*found[i])) {
      for (llvm::Function& candidate : *kernel.getParent()) {
        const bool may_be_called = call->getCalledFunction() != nullptr
                                       ? call->getCalledFunction() == &candidate
                                       : candidate.getFunctionType() == call->getFunctionType() &&
                                             candidate.hasAddressTaken();
        if (may_be_called && !candidate.isDeclaration()) found.insert(&candidate);
      }
    }
  }
  return {found.begin() + 1, found.end()};
}

// rocPRIM's block scan reads a cell in every wave and uses it in one, which meanwhile writes it.
// A user can do nothing about that, so a library's load moves into the only branch that uses it.
void sink_library_loads(llvm::Function& kernel, const SourceFolders& folders) {
  const llvm::DominatorTree dominators(kernel);
  for (llvm::BasicBlock& block : kernel) {
    for (llvm::Instruction& load : llvm::make_early_inc_range(llvm::reverse(block))) {
      if (load.mayWriteToMemory()) break;
      if (!llvm::isa<llvm::LoadInst>(load) || load.use_empty() || !load.getDebugLoc()) continue;
      const auto branch =
          llvm::find_if(llvm::successors(&block), [&](const llvm::BasicBlock* next) {
            return next->getSinglePredecessor() == &block &&
                   llvm::all_of(load.uses(), [&](const llvm::Use& use) {
                     return dominators.dominates(llvm::BasicBlockEdge(&block, next), use) &&
                            !llvm::isa<llvm::PHINode>(use.getUser());
                   });
          });
      if (branch != llvm::succ_end(&block) &&
          lies_in(file_of(*load.getDebugLoc()), folders.library_folders)) {
        load.moveBefore(**branch, branch->getFirstInsertionPt());
      }
    }
  }
}

Kernel lower_kernel(llvm::Function& function, int wave_size, Preparer& preparer,
                    Variables& variables, const SourceFolders& folders) {
  const llvm::DISubprogram* source = function.getSubprogram();
  Kernel kernel{.symbol = function.getName().str(),
                .name = (source != nullptr ? source->getName() : function.getName()).str(),
                .max_threads = launch_bound(function),
                .has_restrict = llvm::any_of(function.args(), [](const llvm::Argument& each) {
                  return each.hasNoAliasAttr();
                })};
  const std::vector<llvm::Function*> callees = prepare_callees(function, preparer);
  sink_library_loads(function, folders);
  Builder code(kernel, wave_size, folders);
  Values values(code, variables, function.getParent()->getDataLayout());
  Operands argument_registers;
  try {
    values.add_parameters(function);
    // Callees come first, so that lanes inside a call run before those that wait behind it.
    for (llvm::Function* callee : llvm::reverse(callees)) {
      kernel.functions.push_back(
          {variables.address_of(*callee).value, static_cast<std::uint32_t>(kernel.code.size())});
      lower_function(values, *callee, kernel.functions.size() - 1, argument_registers);
    }
    kernel.entry = kernel.code.size();
    lower_function(values, function, std::nullopt, argument_registers);
    reuse_registers(kernel, argument_registers);
  } catch (const Unsupported& unsupported) {
    const Place place = code.place();
    kernel.unsupported = fmt::format(
        "{}: the emulator cannot run {}",
        place.empty() ? kernel.name : fmt::format("{}:{}", place[0].file, place[0].line),
        unsupported.construct);
  }
  return kernel;
}

}  // namespace

std::vector<std::string> device_pass_flags() {
  // -O1 only marks which copies are of structs. Lifetime markers would bend the control flow.
  return {"-O1",
          "-funroll-loops",  // or every loop is marked as one that must not be unrolled
          "-Xclang",
          "-disable-llvm-passes",
          "-Xclang",
          "-disable-lifetime-markers",
          "-gline-tables-only",
          "-fno-discard-value-names",
          "-ftrivial-auto-var-init=zero",
          "-ffp-contract=fast-honor-pragmas",
          "-fno-strict-float-cast-overflow",
          "-fno-math-errno"};
}

Module lower(llvm::Module& device, const SourceFolders& folders) {
  Module module{.wave_size = llvm::Triple(device.getTargetTriple()).isNVPTX() ? 32 : 64};
  Variables variables(device);
  Preparer preparer;
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : device) {
    if (is_kernel(function)) kernels.push_back(&function);
  }
  for (llvm::Function* kernel : kernels) {
    module.kernels.push_back(lower_kernel(*kernel, module.wave_size, preparer, variables, folders));
  }
  module.variables = variables.take();
  return module;
}

}  // namespace kstudy::emulator
