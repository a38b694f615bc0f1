// Calls of primitives in the IR, and the markers that the steps before lowering add to them.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace kstudy::emulator {

inline constexpr const char* primitive_prefix = "__kstudy_";

// Metadata. On a subscript of an array of fixed size: its extent and name. On a store to a struct's
// member: the bytes of padding behind it. On the calls of `unset` and `check_index`: a name.
inline constexpr const char* extent_note = "kstudy.extent";
inline constexpr const char* padding_note = "kstudy.padding";
inline constexpr const char* name_note = "kstudy.name";

// "barrier" for a call of __kstudy_barrier, and empty for anything but a primitive or a marker.
llvm::StringRef primitive_name(const llvm::Value& value);

// Markers take any types, so each signature has a function of its own.
llvm::CallInst* call_marker(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments);
// A value that the machine follows as undefined, and that LLVM cannot fold away as it does `undef`.
llvm::Value* unset_value(llvm::IRBuilder<>& builder, llvm::Type* type, const std::string& name);

void set_name_note(llvm::Instruction& instruction, const std::string& name);
std::string name_noted_on(const llvm::Instruction& instruction);
void set_number_note(llvm::Instruction& instruction, const char* note, std::uint64_t number);
std::uint64_t number_noted_on(const llvm::Instruction& instruction, const char* note);  // or 0

// The name that the source gives a variable or a member, such as "tile".
std::string source_name(const llvm::Value& value);
bool is_local(const llvm::Value* pointer);
bool is_struct_argument(const llvm::Value* pointer);

// The instructions of one kind, so that a loop over them may change the function.
template <class Kind>
std::vector<Kind*> all_of_kind(llvm::Function& function) {
  std::vector<Kind*> found;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : block) {
      if (auto* wanted = llvm::dyn_cast<Kind>(&instruction)) found.push_back(wanted);
    }
  }
  return found;
}

}  // namespace kstudy::emulator
