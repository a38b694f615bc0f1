// What passes between the harness and a variant. Plain data and no HIP, so that objects from
// g++, hipcc and nvcc agree on it and a variant compiles quickly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kstudy {

// One case's shape and buffers, from which a study's problem struct is made.
struct Arguments {
  const std::uint64_t* shape;
  void* const* operands;

  template <class T>
  T* operand(std::size_t number) const {
    return static_cast<T*>(operands[number]);
  }
};

// The harness's side of kstudy::Gpu.
struct LaunchContext {
  int wave_size;
  int compute_units;
  void* owner;
  void* (*next_scratch)(void* owner, std::size_t bytes);
};

// Ends a launch, before it enqueues anything, and marks the result skipped.
[[noreturn]] void skip(const char* reason);

// Ends a launch with a `launch_error`, for a library call that reports its own failures.
[[noreturn]] void fail_launch(const char* message);

struct VariantEntry {
  const char* study;
  const char* name;
  const char* description;
  const char* configuration = nullptr;  // set for the entries that only --sweep runs
  bool vendor = false;
  bool nondeterministic = false;
  const char* unavailable = nullptr;
  const char* finite_only = nullptr;
  const char* note = nullptr;
};

using LaunchFunction = void (*)(const Arguments&, const LaunchContext&);

// Returns a handle for register_launch.
std::size_t register_variant(const VariantEntry& entry);
void register_launch(std::size_t variant, const char* dtype, const char* op, LaunchFunction launch);

}  // namespace kstudy
