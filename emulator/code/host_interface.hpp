// What the compiler puts into host code for the runtime to read.
#pragma once

#include <cstdint>

namespace kstudy::emulator {

// A call or an access in the user's host code.
struct HostSite {
  enum Flag : std::uint8_t {
    cuda_names = 1,         // its file says cudaMemcpy, not hipMemcpy
    keeps_result = 2,       // a call whose result is used
    per_thread_stream = 4,  // the null stream is its thread's own
  };

  const char* file;
  const char* function;
  std::int32_t line;
  std::int32_t column;
  std::int32_t flags;
};

// Stands where a vendor's compiler puts its fat binary.
struct EmbeddedModule {
  const char* bytes;  // from serialize()
  std::uint64_t size;
  std::int32_t wave_size;
};

}  // namespace kstudy::emulator
