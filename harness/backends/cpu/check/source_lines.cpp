#include "harness/backends/cpu/check/source_lines.hpp"

#include <backtrace.h>
#include <link.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "base/source_text.hpp"

namespace kstudy::emulator {
namespace {

void ignore_error(void*, const char*, int) {}  // code without debug information has no line

// A state knows only the objects that were loaded when it was first used.
backtrace_state* debug_information() {
  static backtrace_state* state = nullptr;
  static unsigned long long loads_known = 0;
  unsigned long long loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* count) {
        *static_cast<unsigned long long*>(count) = object->dlpi_adds;
        return 1;
      },
      &loads);
  if (loads != loads_known) {
    state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
    loads_known = loads;
  }
  return state;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

bool is_library_file(std::string_view file) {
  if (contains_any(file, {"include/kstudy/ops/"})) return false;  // whole kernels, not helpers
  return file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") ||
         contains_any(file, {"include/kstudy/", "/include/c++/", "harness/backends/cpu/",
                             "/sysdeps/", "/libsanitizer/"});
}

// A struct is copied by a constructor or operator= whose line is only that of the struct.
bool is_in_copy_function(std::uintptr_t address) {
  const std::optional<LinkedSymbol> symbol = linked_symbol_at(address);
  return symbol && symbol->name.ends_with('_') &&
         contains_any(symbol->name, {"aSERKS", "aSEOS", "C1ERKS", "C2ERKS", "C1EOS", "C2EOS"});
}

// Line 0 if nothing that was inlined at this address is the user's.
SourceLine user_line_at(std::uintptr_t address) {
  SourceLine found;
  if (is_in_copy_function(address)) return found;
  backtrace_pcinfo(
      debug_information(), address,
      [](void* result, std::uintptr_t, const char* file, int line, const char*) {
        if (file == nullptr || line == 0 || is_library_file(file)) return 0;
        *static_cast<SourceLine*>(result) = {file, line, line_text(file, line)};
        return 1;
      },
      ignore_error, &found);
  return found;
}

}  // namespace

SourceLine source_of(const CodeSite& site) {
  static std::map<std::uintptr_t, SourceLine> known;
  for (const std::uintptr_t return_address : site.calls) {
    if (return_address == 0) break;
    const auto [entry, added] = known.try_emplace(return_address);
    if (added) entry->second = user_line_at(return_address - 1);
    if (entry->second.line != 0) return entry->second;
  }
  return {};
}

std::optional<LinkedSymbol> linked_symbol_at(std::uintptr_t address) {
  std::optional<LinkedSymbol> found;
  backtrace_syminfo(
      debug_information(), address,
      [](void* result, std::uintptr_t, const char* name, std::uintptr_t begin,
         std::uintptr_t size) {
        if (name != nullptr) *static_cast<decltype(found)*>(result) = {name, begin, size};
      },
      ignore_error, &found);
  return found;
}

}  // namespace kstudy::emulator
