// The memory space of a pointer, and its address there.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>

#include <cstddef>

#define KSTUDY_SPACE(name, space)                                           \
  KSTUDY_INTRINSIC unsigned name(const void* address) {                     \
    return __kstudy_space(address) == kstudy::emulator::MemorySpace::space; \
  }
KSTUDY_SPACE(__isGlobal, global)
KSTUDY_SPACE(__isShared, shared)
KSTUDY_SPACE(__isLocal, local)
KSTUDY_SPACE(__isConstant, constant)
#undef KSTUDY_SPACE

// Inline assembly takes a shared address as its offset in the block's shared memory.
KSTUDY_INTRINSIC std::size_t __cvta_generic_to_shared(const void* address) {
  return (std::size_t)(const __attribute__((address_space(3))) void*)address;
}
KSTUDY_INTRINSIC void* __cvta_shared_to_generic(std::size_t offset) {
  return (void*)(__attribute__((address_space(3))) void*)offset;
}
KSTUDY_INTRINSIC std::size_t __cvta_generic_to_global(const void* address) {
  return reinterpret_cast<std::size_t>(address);
}
KSTUDY_INTRINSIC void* __cvta_global_to_generic(std::size_t address) {
  return reinterpret_cast<void*>(address);
}
