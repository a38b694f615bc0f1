// All that a kernel can ask of the emulator beyond plain C++. The headers of both vendors, their
// built-ins and their inline assembly come down to these. Not for kernels to call themselves.
//
// An argument of an enumeration type, or marked "constant", must be a constant after inlining.
#pragma once

#include <emulator/primitive_codes.h>

#define KSTUDY_PRIMITIVE extern "C" __attribute__((device, nothrow))

// clang-format off
KSTUDY_PRIMITIVE unsigned long long __kstudy_special(kstudy::emulator::Special);

// Returns how many threads of the block passed a nonzero predicate.
KSTUDY_PRIMITIVE int __kstudy_barrier(int predicate);
KSTUDY_PRIMITIVE void __kstudy_fence(kstudy::emulator::Scope);

// Calls across a wave. With `masked` (constant) nonzero the lanes of `mask` take part, and at 32
// lanes they wait for each other. Otherwise those take part that reach the call together. A mask of
// 0xffffffff means the whole wave at either size. `bytes` (constant, up to 8) is for the counters.
KSTUDY_PRIMITIVE unsigned long long __kstudy_shuffle(kstudy::emulator::ShuffleMode,
    unsigned long long value, int bytes, int operand, int width, unsigned long long mask, int masked);
KSTUDY_PRIMITIVE unsigned long long __kstudy_ballot(int predicate, unsigned long long mask, int masked);
// The lanes that hold the same value as the caller.
KSTUDY_PRIMITIVE unsigned long long __kstudy_match(unsigned long long value, unsigned long long mask);
// Folds 32-bit integers with one of Atomic's `add` to `unsigned_max`.
KSTUDY_PRIMITIVE unsigned __kstudy_reduce(kstudy::emulator::Atomic, unsigned value, unsigned long long mask);
KSTUDY_PRIMITIVE void __kstudy_sync_wave(unsigned long long mask);

// Returns the old value. Values are their bits, in the low `bytes` (constant: 1, 2, 4 or 8).
// A load that goes past the cache is a volatile load, and needs no primitive.
KSTUDY_PRIMITIVE unsigned long long __kstudy_atomic(kstudy::emulator::Atomic, const volatile void* address,
    int bytes, unsigned long long value, unsigned long long expected, kstudy::emulator::Scope,
    kstudy::emulator::MemoryOrder);

// Copies `source_bytes` from global to shared memory, and zeros up to `bytes` (constant: 4, 8 or 16).
KSTUDY_PRIMITIVE void __kstudy_copy_async(void* to, const void* from, int bytes, int source_bytes);
KSTUDY_PRIMITIVE void __kstudy_commit_copies();
// Waits until at most `groups` of the thread's committed groups are under way.
KSTUDY_PRIMITIVE void __kstudy_wait_copies(int groups);

KSTUDY_PRIMITIVE kstudy::emulator::MemorySpace __kstudy_space(const volatile void* address);
KSTUDY_PRIMITIVE void* __kstudy_malloc(unsigned long long bytes);
KSTUDY_PRIMITIVE void __kstudy_free(void* address);

// `name` (a literal) is a function of emulator/code/math_functions.cpp, such as "sin" or "pow".
KSTUDY_PRIMITIVE double __kstudy_math(const char* name, double a, double b);
// One operation, rounded once to the format. The result is that value, as a double.
KSTUDY_PRIMITIVE double __kstudy_rounded(kstudy::emulator::Rounded, kstudy::emulator::Format,
    kstudy::emulator::Rounding, double a, double b, double c);

// Each argument takes one word: integers widened, floats as doubles, pointers as they are.
KSTUDY_PRIMITIVE int __kstudy_printf(const char* format, const unsigned long long* words, int count);
// Ends the launch with a `crash`, in which the thread `does`, then `detail`: "fails the assertion ".
KSTUDY_PRIMITIVE __attribute__((noreturn)) void __kstudy_trap(const char* does, const char* detail);
// A kernel that holds this call is refused before it runs. `construct` is a literal.
KSTUDY_PRIMITIVE void __kstudy_unsupported(const char* construct);
// clang-format on

#undef KSTUDY_PRIMITIVE
