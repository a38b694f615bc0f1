// What passes between the harness and a variant. Plain data and no HIP, so that objects from
// g++, hipcc and nvcc agree on it and a variant compiles quickly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kstudy {

// Ends a launch, before it enqueues anything, and marks the result skipped.
[[noreturn]] void skip(const char* reason);

// Ends a launch with a `launch_error`, for a library call that reports its own failures.
[[noreturn]] void fail_launch(const char* message);

// A case's parameter. Where its text is a list such as "0,2,1", `integers` holds it too.
struct ParamValue {
  const char* text;
  const std::int64_t* integers;
  std::size_t count;
};

namespace detail {
struct Names;
}

// One case's shape, buffers and parameters, from which a study's problem struct is made. The
// pointers stay valid for as long as the case runs.
struct Arguments {
  const std::uint64_t* shape;
  void* const* operands;
  std::size_t rank = 0;
  const detail::Names* names = nullptr;

  template <class T>
  T* operand(std::size_t number) const {
    return static_cast<T*>(operands[number]);
  }

  ParamValue param(const char* name) const;
};

// The harness's side of kstudy::Gpu.
struct LaunchContext {
  int wave_size;
  int compute_units;
  void* owner;
  void* (*next_scratch)(void* owner, std::size_t bytes);
};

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
