// Translates the declarations that carry one of HIP's qualifiers, whose token is at `at`.
#pragma once

#include "harness/backends/cpu/compiler/tokens.hpp"

namespace kstudy::emulator {

// The names that it declares; none for a function or for constants.
std::vector<std::string_view> writable_variables(const Tokens& tokens, std::size_t at);

void translate_global(Tokens& tokens, std::size_t at);
void translate_shared(Tokens& tokens, std::size_t at);
// __device__ or __constant__
void translate_device(Tokens& tokens, std::size_t at);

}  // namespace kstudy::emulator
