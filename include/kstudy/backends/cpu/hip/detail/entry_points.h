// What compiled kernels call in the emulator. Not for variants to call themselves.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <cstdint>

// Inlined even without optimisation, so that each use has its own address and source line.
#define KSTUDY_EMULATOR_INLINE inline __attribute__((always_inline))

namespace kstudy::emulator {

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t dynamic_shared_bytes;
  hipStream_t stream;
};

// Reports a pointer that reaches its object here, but would not on a GPU.
void check_pointer_argument(const volatile void* pointer);
// Calls `thread(closure)` once for every thread of the grid.
void run_kernel(const LaunchShape& shape, void (*thread)(void*), void* closure);

// The translator writes the calls of this group.
void enter_kernel(const char* name, long long max_threads = 0, long long min_blocks = 0,
                  long long max_cluster = 0);
bool declare_shared(const volatile void* address, std::size_t bytes, const char* name);
bool declare_symbol(const volatile void* address, std::size_t bytes, const char* name,
                    bool constant);
bool declare_symbol_template(const char* name, bool constant);
extern char dynamic_shared[];

// Returns how many threads of the block passed a true predicate.
int barrier(bool predicate);
void fence(bool device_wide);
[[noreturn]] void trap();

enum class ShuffleKind { index, up, down, butterfly };
void shuffle_bytes(const void* value, void* result, std::size_t bytes, ShuffleKind kind,
                   unsigned operand, int width, std::uint64_t mask);
// A bit for each lane of `mask` that runs this call together with the caller and says true.
std::uint64_t vote(std::uint64_t mask, bool predicate);
void sync_wave(std::uint64_t mask);
unsigned lane_number();

// No other thread runs between the two.
void begin_atomic(const volatile void* address, void* old_value, std::size_t bytes, bool reads,
                  bool compares = false);
void end_atomic(volatile void* address, const void* new_value, std::size_t bytes);

float half_to_float(std::uint16_t bits);
std::uint16_t half_from_double(double value);
long long ticks();

}  // namespace kstudy::emulator

// The translator renames memcpy and its kin to these, which check the access.
extern "C" {
void* kstudy_memcpy(void* to, const void* from, std::size_t bytes) noexcept;
void* kstudy_memmove(void* to, const void* from, std::size_t bytes) noexcept;
void* kstudy_memset(void* to, int value, std::size_t bytes) noexcept;
}
