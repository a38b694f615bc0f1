// KSTUDY_VARIANT and what a launch function is given.
#pragma once

#include <hip/hip_runtime.h>
#include <kstudy/elements.hpp>
#include <kstudy/launch.hpp>
#include <kstudy/portability.hpp>

#include <cstddef>
#include <type_traits>

namespace kstudy {

class Gpu {
 public:
  explicit Gpu(const LaunchContext& context)
      : wave_size(context.wave_size), compute_units(context.compute_units), context_(&context) {}

  // The timer runs on the default stream, so work on it or on any blocking stream is timed.
  hipStream_t stream = nullptr;
  int wave_size;
  int compute_units;

  // The nth call in a launch returns the nth buffer: device memory, zeroed the first time and
  // untouched between launches.
  template <class U>
  U* scratch(std::size_t count) {
    return static_cast<U*>(context_->next_scratch(context_->owner, count * sizeof(U)));
  }

 private:
  const LaunchContext* context_;
};

// Turns a failed HIP call in a launch function into a `launch_error`.
inline void check(hipError_t status) {
  if (status != hipSuccess) fail_launch(hipGetErrorString(status));
}

// Traits: the optional arguments of KSTUDY_VARIANT.

// Results may differ in their last bits between launches, as with float atomics.
inline void nondeterministic(VariantEntry& entry) { entry.nondeterministic = true; }

// A vendor's library: a peer, not a rung of the ladder.
inline void vendor_library(VariantEntry& entry) { entry.vendor = true; }

// Skipped on every case, with this reason.
inline auto unavailable(const char* reason) {
  return [reason](VariantEntry& entry) { entry.unavailable = reason; };
}

// Skipped, with this reason, where an input holds a NaN, an infinity, a denormal or -0.
inline auto finite_values_only(const char* reason) {
  return [reason](VariantEntry& entry) { entry.finite_only = reason; };
}

// A remark that the report repeats with each result.
inline auto note(const char* text) {
  return [text](VariantEntry& entry) { entry.note = text; };
}

// Offers a generic launch bf16 in the reduction study too. Without it, one that was written for
// that study's other five types is not compiled for a sixth.
struct WithBf16 {
  void operator()(VariantEntry& /*entry*/) const {}
};
inline constexpr WithBf16 with_bf16;

// A study's header lists its problem structs as `kstudy::studies::NAME = Problems<...>`. Each has
// `dtype`, `from(Arguments)` and, where the study has operations, `op`.
template <class... Problem>
struct Problems {};

// In Problems: a launch that accepts both runs `Problem` through its code for `Carrier`. For
// studies that only move bits, it saves compiling every kernel once more.
template <class Problem, class Carrier>
struct CarriedAs {};

// In Problems: a launch that also accepts `Older` gets `Problem` only with the trait `with_bf16`.
template <class Problem, class Older>
struct OnRequest {};

namespace detail {

template <class Launch, class Problem>
inline constexpr bool accepts = std::is_invocable_v<Launch, const Problem&, Gpu&>;

// Before C++20 a lambda cannot be made from its type alone.
template <class Launch>
inline const Launch* kept_launch = nullptr;

template <class Launch, class Problem>
void launch_problem(const Arguments& arguments, const LaunchContext& context) {
  Gpu gpu(context);
  const Problem problem = Problem::from(arguments);
  (*kept_launch<Launch>)(problem, gpu);
}

// No `requires`, since --std c++17 compiles this too.
template <class Problem, class = void>
inline constexpr const char* op_of = "";
template <class Problem>
inline constexpr const char* op_of<Problem, std::void_t<decltype(Problem::op)>> = Problem::op;

template <class Launch, class Problem, class Carrier = Problem>
struct Offer {
  static void to([[maybe_unused]] std::size_t variant) {
    if constexpr (accepts<Launch, Problem>) {
      using Compiled = std::conditional_t<accepts<Launch, Carrier>, Carrier, Problem>;
      register_launch(variant, Problem::dtype, op_of<Problem>, launch_problem<Launch, Compiled>);
    }
  }
};

template <class Launch, class Problem, class Carrier>
struct Offer<Launch, CarriedAs<Problem, Carrier>, CarriedAs<Problem, Carrier>>
    : Offer<Launch, Problem, Carrier> {};

template <class Launch, class... Trait, class Problem>
void offer(Problem* /*tag*/, std::size_t variant) {
  Offer<Launch, Problem>::to(variant);
}

template <class Launch, class... Trait, class Problem, class Older>
void offer(OnRequest<Problem, Older>* /*tag*/, [[maybe_unused]] std::size_t variant) {
  if constexpr ((std::is_same_v<Trait, WithBf16> || ...) || !accepts<Launch, Older>) {
    Offer<Launch, Problem>::to(variant);
  }
}

template <class... Problem, class Launch, class... Trait>
bool add_variant(Problems<Problem...>, Launch launch, VariantEntry entry, Trait... traits) {
  static const Launch kept = launch;
  kept_launch<Launch> = &kept;
  (traits(entry), ...);
#if defined(KSTUDY_BACKEND_CPU) && defined(__HIP_PLATFORM_AMD__)
  entry.wave = 64;
#elif defined(KSTUDY_BACKEND_CPU)
  entry.wave = 32;
#endif
  const std::size_t variant = register_variant(entry);
  (offer<Launch, Trait...>(static_cast<Problem*>(nullptr), variant), ...);
  return true;
}

}  // namespace detail
}  // namespace kstudy

#define KSTUDY_DETAIL_PASTE(a, b) a##b
#define KSTUDY_DETAIL_NAME(line) KSTUDY_DETAIL_PASTE(kstudy_variant_added_, line)

// The return type makes the lambda accept exactly the problems that the launch accepts.
#define KSTUDY_DETAIL_LAUNCHER(...)                                                          \
  [](const auto& kstudy_problem,                                                             \
     ::kstudy::Gpu& kstudy_gpu) -> decltype(void(__VA_ARGS__(kstudy_problem, kstudy_gpu))) { \
    __VA_ARGS__(kstudy_problem, kstudy_gpu);                                                 \
  }

// KSTUDY_VARIANT(study, name, launch, "description", traits...);
#define KSTUDY_VARIANT(study, name, launch, description, ...)          \
  [[maybe_unused]] static const bool KSTUDY_DETAIL_NAME(__COUNTER__) = \
      ::kstudy::detail::add_variant(                                   \
          ::kstudy::studies::study{}, KSTUDY_DETAIL_LAUNCHER(launch),  \
          ::kstudy::VariantEntry{#study, #name, description} __VA_OPT__(, ) __VA_ARGS__)

// KSTUDY_CONFIGURATION(study, name, "tile=64", launch<64>);
// One more compile-time configuration of variant `name`, whose traits it shares. `--sweep` runs it
// as "name[tile=64]".
#define KSTUDY_CONFIGURATION(study, name, label, ...)                    \
  [[maybe_unused]] static const bool KSTUDY_DETAIL_NAME(__COUNTER__) =   \
      ::kstudy::detail::add_variant(::kstudy::studies::study{},          \
                                    KSTUDY_DETAIL_LAUNCHER(__VA_ARGS__), \
                                    ::kstudy::VariantEntry{#study, #name, "", label})
