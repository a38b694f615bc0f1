#include "emulator/compile/prepare.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>
#include <set>

#include "emulator/compile/block_copies.hpp"
#include "emulator/compile/conditions.hpp"
#include "emulator/compile/locals.hpp"
#include "emulator/compile/markers.hpp"
#include "emulator/compile/source_facts.hpp"
#include "emulator/compile/vendor/vendor.hpp"

namespace kstudy::emulator {
namespace {

// For AMD, clang reaches each local through a cast, which stops its promotion.
void drop_casts_of_locals(llvm::Function& function) {
  for (llvm::AllocaInst* local : all_of_kind<llvm::AllocaInst>(function)) {
    if (local->getAddressSpace() == 0) continue;
    llvm::IRBuilder<> builder(local);
    llvm::AllocaInst* plain =
        builder.CreateAlloca(local->getAllocatedType(), 0, local->getArraySize());
    plain->setAlignment(local->getAlign());
    plain->takeName(local);
    for (llvm::User* user : llvm::make_early_inc_range(local->users())) {
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(user);
          cast && cast->getDestAddressSpace() == 0) {
        cast->replaceAllUsesWith(plain);
        cast->eraseFromParent();
      }
    }
    if (!local->use_empty())
      local->replaceAllUsesWith(builder.CreateAddrSpaceCast(plain, local->getType()));
    local->eraseFromParent();
  }
}

// Unlike LLVM's own clean-ups, this keeps a load whose value is not used, and merges no branches.
void fold_constants(llvm::Function& function) {
  const llvm::SimplifyQuery query(function.getParent()->getDataLayout());
  for (bool changed = true; changed;) {
    changed = llvm::removeUnreachableBlocks(function);
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function)) {
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
        if (instruction.use_empty()) continue;
        if (llvm::Value* simpler = llvm::simplifyInstruction(&instruction, query)) {
          changed |= llvm::isa<llvm::PHINode>(instruction);
          instruction.replaceAllUsesWith(simpler);
          if (!instruction.mayHaveSideEffects()) instruction.eraseFromParent();
        }
      }
    }
    for (llvm::BasicBlock& block : function) changed |= llvm::ConstantFoldTerminator(&block);
  }
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
    llvm::MergeBlockIntoPredecessor(&block);
  }
}

void remove_unused_values(llvm::Function& function) {
  llvm::DenseSet<llvm::Instruction*> needed;
  std::vector<llvm::Instruction*> pending;
  const std::vector<llvm::Instruction*> all = all_of_kind<llvm::Instruction>(function);
  for (llvm::Instruction* instruction : all) {
    if (instruction->isTerminator() || instruction->mayHaveSideEffects() ||
        llvm::isa<llvm::LoadInst>(instruction)) {
      pending.push_back(instruction);
    }
  }
  while (!pending.empty()) {
    llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    if (!needed.insert(instruction).second) continue;
    for (llvm::Value* operand : instruction->operands()) {
      if (auto* source = llvm::dyn_cast<llvm::Instruction>(operand)) pending.push_back(source);
    }
  }
  for (llvm::Instruction* instruction : all) {
    if (!needed.contains(instruction)) instruction->dropAllReferences();
  }
  for (llvm::Instruction* instruction : all) {
    if (!needed.contains(instruction)) instruction->eraseFromParent();
  }
}

// Both vendors' compilers turn a * b + c into one operation, with one rounding.
void fuse_multiply_adds(llvm::Function& function) {
  for (llvm::BinaryOperator* sum : all_of_kind<llvm::BinaryOperator>(function)) {
    const bool subtracts = sum->getOpcode() == llvm::Instruction::FSub;
    if ((!subtracts && sum->getOpcode() != llvm::Instruction::FAdd) || !sum->hasAllowContract())
      continue;
    for (const unsigned side : {0, 1}) {
      auto* product = llvm::dyn_cast<llvm::BinaryOperator>(sum->getOperand(side));
      if (product == nullptr || product->getOpcode() != llvm::Instruction::FMul ||
          !product->hasAllowContract()) {
        continue;
      }
      llvm::IRBuilder<> builder(sum);
      std::array terms{product->getOperand(0), product->getOperand(1), sum->getOperand(1 - side)};
      llvm::Value*& negated = terms[side == 0 ? 2 : 0];
      if (subtracts) negated = builder.CreateFNeg(negated);
      sum->replaceAllUsesWith(
          builder.CreateIntrinsic(llvm::Intrinsic::fma, {sum->getType()}, terms));
      break;
    }
  }
}

// A failed assertion never goes on. Drawn as if it did, it is no way out of its loop or its branch.
void rejoin_dead_ends(llvm::Function& function) {
  for (llvm::UnreachableInst* end : all_of_kind<llvm::UnreachableInst>(function)) {
    llvm::BasicBlock* block = end->getParent();
    llvm::BasicBlock* test = block->getSinglePredecessor();
    const llvm::Instruction* last = end->getPrevNode();
    if (test == nullptr || test->getTerminator()->getNumSuccessors() != 2 || last == nullptr ||
        primitive_name(*last) != "trap") {
      continue;
    }
    llvm::BasicBlock* first = test->getTerminator()->getSuccessor(0);
    llvm::BasicBlock* other = first == block ? test->getTerminator()->getSuccessor(1) : first;
    for (llvm::PHINode& phi : other->phis())
      phi.addIncoming(phi.getIncomingValueForBlock(test), block);
    llvm::IRBuilder<>(end).CreateBr(other);
    end->eraseFromParent();
  }
}

// An empty block, at which all the lanes that go round again can meet.
void give_loops_one_latch(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  std::vector<std::tuple<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*>, llvm::DebugLoc>>
      all;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    auto& [header, latches, start] = all.emplace_back();
    header = loop->getHeader();
    start = loop->getStartLoc();
    loop->getLoopLatches(latches);
  }
  for (const auto& [header, latches, start] : all) {
    llvm::MDNode* pragmas =
        latches.front()->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop);
    llvm::Instruction* way_back =
        llvm::SplitBlockPredecessors(header, latches, "")->getTerminator();
    way_back->setDebugLoc(start);
    way_back->setMetadata(llvm::LLVMContext::MD_loop, pragmas);
  }
}

}  // namespace

struct Preparer::State {
  enum class Progress : std::uint8_t { inlining, inlined, prepared };

  State() {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  void run(llvm::Function& function, llvm::StringRef pipeline) {
    llvm::FunctionPassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(function, functions);
    functions.clear();
  }

  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  std::map<llvm::Function*, Progress> progress;
  std::set<llvm::Function*> recursive;
};

Preparer::Preparer() : state_(std::make_unique<State>()) {}
Preparer::~Preparer() = default;

std::vector<llvm::CallInst*> real_calls(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls = all_of_kind<llvm::CallInst>(function);
  std::erase_if(calls, [](const llvm::CallInst* call) {
    const llvm::Function* callee = call->getCalledFunction();
    return call->isInlineAsm() || !primitive_name(*call).empty() ||
           (callee && callee->isDeclaration());
  });
  return calls;
}

// Callees first, so that each is cleaned once however often it is called.
void Preparer::inline_calls(llvm::Function& function) {
  const auto [entry, is_new] = state_->progress.try_emplace(&function, State::Progress::inlining);
  if (!is_new) {
    if (entry->second == State::Progress::inlining) state_->recursive.insert(&function);
    return;
  }
  drop_casts_of_locals(function);
  note_source_facts(function);
  state_->run(function, "mem2reg");
  // Inlining can show which function a pointer names.
  for (bool again = true; again;) {
    again = false;
    for (llvm::CallInst* call : real_calls(function)) {
      llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr) continue;
      inline_calls(*callee);
      if (state_->recursive.contains(callee)) continue;
      llvm::InlineFunctionInfo details;
      again |= llvm::InlineFunction(*call, details, false, nullptr, false).isSuccess();
    }
    if (again) state_->run(function, "mem2reg");
  }
  entry->second = State::Progress::inlined;
}

void Preparer::prepare(llvm::Function& function, bool is_kernel) {
  inline_calls(function);
  if (std::exchange(state_->progress[&function], State::Progress::prepared) ==
      State::Progress::prepared) {
    return;
  }
  copy_struct_arguments(function);
  if (is_kernel) read_parameters_in_place(function);
  add_index_checks(function);
  fold_constants(function);
  expand_memory_copies(function);
  keep_faulty_accesses(function);
  state_->run(function, "lower-constant-intrinsics,sroa<preserve-cfg>");
  if (is_kernel) read_parameters_in_place(function);  // references in lambdas and structs are gone
  fold_constants(function);

  lower_vendor_code(function);
  expand_all_copies(function);
  fold_constants(function);
  drop_keep_markers(function);
  join_short_circuits(function);
  fuse_multiply_adds(function);
  remove_unused_values(function);
  if (!is_kernel && !real_calls(function).empty()) move_locals_to_heap(function);

  state_->run(function, "lower-switch");
  rejoin_dead_ends(function);
  state_->run(function, "fix-irreducible");
  give_loops_one_latch(function);
  state_->run(function, "lcssa");
}

}  // namespace kstudy::emulator
