// What passes between the harness and a variant. Plain data and no HIP, so that objects from
// g++, hipcc and nvcc agree on it and a variant compiles quickly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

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

// The sides of an array, outermost first.
struct Sides {
  const std::uint64_t* sides;
  std::size_t rank;
  const char* array;

  std::uint64_t operator[](std::size_t axis) const;  // ends the run if there is no such axis
  std::uint64_t back() const { return (*this)[rank - 1]; }
  std::size_t size() const { return rank; }
  const std::uint64_t* begin() const { return sides; }
  const std::uint64_t* end() const { return sides + rank; }
};

// <kstudy/elements.hpp> gives each element type its name.
template <class T>
inline constexpr const char* dtype_name = nullptr;

namespace detail {
struct Names;
}

// One case's shape, buffers and parameters, from which a study's problem struct is made. The
// pointers stay valid for as long as the case runs. A wrong name or type ends the run with one
// line.
struct Arguments {
  const std::uint64_t* shape;
  void* const* operands;
  std::size_t rank = 0;
  const detail::Names* names = nullptr;

  // T may be void, for an array of any type. An in-place operand is both an input and an output.
  template <class T>
  const T* input(const char* name) const {
    return static_cast<const T*>(buffer(name, checked_name<T>(), false));
  }
  template <class T>
  T* output(const char* name) const {
    return static_cast<T*>(buffer(name, checked_name<T>(), true));
  }

  // An input of one element, read on the host. A float is rounded to T; an integer must fit in it.
  template <class T>
  T scalar(const char* name) const {
    T value;
    read_scalar(name, checked_name<T>(), &value);
    return value;
  }

  Sides shape_of(const char* name) const;
  const char* dtype_of(const char* name) const;
  ParamValue param(const char* name) const;

  // By its place in Study::operands, and unchecked.
  template <class T>
  T* operand(std::size_t number) const {
    return static_cast<T*>(operands[number]);
  }

 private:
  template <class T>
  static constexpr const char* checked_name() {
    constexpr const char* name = dtype_name<std::remove_cv_t<T>>;
    static_assert(std::is_void_v<T> || name != nullptr,
                  "this is no element type of <kstudy/elements.hpp>; ask for one and cast it");
    return name;
  }
  void* buffer(const char* name, const char* dtype, bool written) const;
  void read_scalar(const char* name, const char* dtype, void* value) const;
};

// As a problem's `dtype`: the launch takes every case, and finds its types out by itself.
inline constexpr const char* any_dtype = "*";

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
  int wave = 0;  // on the emulator, which has a build of each variant for each wave size
};

using LaunchFunction = void (*)(const Arguments&, const LaunchContext&);

// Returns a handle for register_launch.
std::size_t register_variant(const VariantEntry& entry);
void register_launch(std::size_t variant, const char* dtype, const char* op, LaunchFunction launch);

}  // namespace kstudy
