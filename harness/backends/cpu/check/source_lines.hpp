// From code addresses to the user's own source lines, and from data addresses to symbols.
#pragma once

#include <optional>
#include <string>

#include "harness/backends/cpu/check/sites.hpp"
#include "reports/report.hpp"

namespace kstudy::emulator {

// The innermost of the site's calls that is not in kstudy's headers or the standard library.
SourceLine source_of(const CodeSite& site);

struct LinkedSymbol {
  std::string name;  // mangled
  std::uintptr_t begin;
  std::size_t bytes;
};

std::optional<LinkedSymbol> linked_symbol_at(std::uintptr_t address);

}  // namespace kstudy::emulator
