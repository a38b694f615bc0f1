// A site is one instruction of a variant together with the calls that led to it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace kstudy::emulator {

struct Region;

// A stack frame's link, as x86-64 and AArch64 lay it out.
struct Frame {
  const Frame* caller;
  std::uintptr_t return_address;
};

// In a function that compiled variants call directly.
#define KSTUDY_HOOK_FRAME static_cast<const ::kstudy::emulator::Frame*>(__builtin_frame_address(0))

inline constexpr int site_bits = 17;
using CallStack = std::array<std::uintptr_t, 12>;  // return addresses, innermost first

struct CodeSite {
  std::uint64_t place = 0;
  std::uintptr_t called_from = 0;
  // The region that it touched last, which it nearly always touches next.
  std::uintptr_t region_begin = 0;
  std::size_t region_bytes = 0;
  Region* region = nullptr;
  std::uint32_t number = 0;
  bool compares = false;  // an atomicCAS
  CallStack calls{};
};

// Where the running thread's stack begins, so that depths compare between threads.
inline constinit std::uintptr_t stack_top = 0;

// A number that sorts deeper calls first and then lower addresses. Its lowest bit is free.
inline std::uint64_t place_of(const Frame* frame) {
  const std::uintptr_t height = reinterpret_cast<std::uintptr_t>(frame) - stack_top;
  return height >> 4 << 49 | frame->return_address << 1;
}

inline constinit std::array<CodeSite*, 4096> recent_sites{};

CodeSite& find_site(const Frame* frame, CodeSite*& recent);

inline std::size_t slot_of(const Frame* frame) {
  return frame->return_address ^ frame->caller->return_address << 2;
}

inline CodeSite& site_of(const Frame* frame) {
  const std::uintptr_t called_from = frame->caller->return_address;
  CodeSite*& recent = recent_sites[slot_of(frame) % recent_sites.size()];
  if (recent != nullptr && recent->place == place_of(frame) && recent->called_from == called_from) {
    return *recent;
  }
  return find_site(frame, recent);
}

// The site of the HIP call that host code is making.
const CodeSite& host_site();

const CodeSite& site_numbered(std::uint32_t number);
void forget_site_regions();
void forget_sites();

}  // namespace kstudy::emulator
