// Copies and fills, checked like a kernel's accesses.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <optional>

namespace kstudy::emulator {

struct Rows {
  const void* first = nullptr;
  std::size_t pitch = 0;
};

struct Transfer {
  const char* call;
  Rows to;
  Rows from{};
  std::optional<int> fill{};  // instead of `from`
  std::size_t width = 0;
  std::size_t height = 1;
  hipMemcpyKind kind = hipMemcpyDefault;
  std::optional<hipStream_t> stream{};  // none for a synchronous call
  bool names_symbol = false;
};

hipError_t transfer(const Transfer& request);

}  // namespace kstudy::emulator
