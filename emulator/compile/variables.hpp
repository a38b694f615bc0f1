// A module's variables and functions, as addresses and first values.
#pragma once

#include <llvm/IR/Module.h>

#include <map>
#include <optional>
#include <set>

#include "emulator/code/module.hpp"

namespace kstudy::emulator {

inline constexpr unsigned shared_space = 3;
inline constexpr unsigned constant_space = 4;
inline constexpr unsigned local_space = 5;

// Thrown by any step of lowering. It completes "the emulator cannot run ...".
struct Unsupported {
  std::string construct;
};

class Variables {
 public:
  // Takes in those that the host can name. The others come with their first use.
  explicit Variables(llvm::Module& module);

  // Of a variable outside shared memory, or of a function.
  Constant address_of(llvm::GlobalValue& global, std::int64_t offset = 0);
  std::vector<Variable> take() { return std::move(variables_); }

 private:
  void write(std::uint32_t variable, std::uint64_t offset, llvm::Constant& value);

  const llvm::DataLayout& data_;
  std::set<const llvm::Value*> managed_;
  std::vector<Variable> variables_;
  std::map<const llvm::GlobalValue*, Constant> addresses_;
};

}  // namespace kstudy::emulator
