// Brings a function into the form that is lowered: all inlined, locals in registers, constants
// folded, and one way back round each loop. No access to other memory is added, moved or removed.
#pragma once

#include <llvm/IR/Function.h>

#include <memory>

namespace kstudy::emulator {

class Preparer {
 public:
  Preparer();
  ~Preparer();
  Preparer(const Preparer&) = delete;
  Preparer& operator=(const Preparer&) = delete;

  // For a kernel, and for each function that it still calls afterwards. Does nothing a second time.
  void prepare(llvm::Function& function, bool is_kernel);

 private:
  struct State;
  void inline_calls(llvm::Function& function);

  std::unique_ptr<State> state_;
};

// Calls of functions with bodies, and through pointers.
std::vector<llvm::CallInst*> real_calls(llvm::Function& function);

}  // namespace kstudy::emulator
