// The operations of a reduction, and the types that they compute in. It needs only CUDA or HIP.
#pragma once

#ifndef __CUDACC__
#include <hip/hip_runtime.h>
#endif

#include <cstdint>
#include <limits>
#include <type_traits>

namespace kstudy {

// Each operation has `Op::identity<A>` and `Op{}(a, b)`, for the accumulator types A.
struct Sum {
  static constexpr const char* name = "sum";

  template <class A>
  static constexpr A identity = 0;

  template <class A>
  __host__ __device__ __forceinline__ A operator()(A a, A b) const {
    if constexpr (std::is_integral_v<A>) {  // wraps as NumPy does; signed overflow is undefined
      return static_cast<A>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
      return a + b;
    }
  }
};

// NaN wins Min and Max wherever it sits, which fmin and fmax would not give.
struct Min {
  static constexpr const char* name = "min";

  template <class A>
  static constexpr A identity =
      std::numeric_limits<A>::has_infinity ? std::numeric_limits<A>::infinity()
                                           : std::numeric_limits<A>::max();

  template <class A>
  __host__ __device__ __forceinline__ A operator()(A a, A b) const {
    return a < b || a != a ? a : b;  // NOLINT(misc-redundant-expression): true for NaN
  }
};

struct Max {
  static constexpr const char* name = "max";

  template <class A>
  static constexpr A identity =
      std::numeric_limits<A>::has_infinity ? -std::numeric_limits<A>::infinity()
                                           : std::numeric_limits<A>::lowest();

  template <class A>
  __host__ __device__ __forceinline__ A operator()(A a, A b) const {
    return a > b || a != a ? a : b;  // NOLINT(misc-redundant-expression): true for NaN
  }
};

// What ArgMin and ArgMax compute in. Their identity has index 0: it can win only if every element
// equals it, and then 0 is the answer.
template <class Value, class Index = std::int64_t>
struct Indexed {
  using value_type = Value;
  Value value;
  Index index;

  Indexed() = default;
  __host__ __device__ constexpr Indexed(Value number, Index position = 0)
      : value(number), index(position) {}
};

// The index of the minimum or the maximum: the first on a tie, and the first NaN if there is one.
template <class Extreme>
struct IndexOf {
  static constexpr bool least = std::is_same_v<Extreme, Min>;
  static constexpr const char* name = least ? "argmin" : "argmax";

  template <class A>
  static constexpr auto identity = Extreme::template identity<typename A::value_type>;

  // Whether an element takes the place of the best one before it.
  template <class Value>
  __host__ __device__ __forceinline__ static bool beats(Value later, Value best) {
    return !(least ? later >= best : later <= best) &&
           best == best;  // NOLINT(misc-redundant-expression): false for NaN
  }

  template <class A>
  __host__ __device__ __forceinline__ A operator()(A a, A b) const {
    return beats(b.value, a.value) || (b.index < a.index && !beats(a.value, b.value)) ? b : a;
  }
};

using ArgMin = IndexOf<Min>;
using ArgMax = IndexOf<Max>;

template <class Op>
inline constexpr bool finds_index = std::is_same_v<Op, ArgMin> || std::is_same_v<Op, ArgMax>;

namespace detail {
// The 16-bit floats are known by their size, so that each vendor's and each library's will do.
template <class T>
using Widened = std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;
}  // namespace detail

// What a kernel computes in: float for f16 and bf16, 64 bits for integer sums, otherwise T.
template <class T, class Op>
using Accumulator =
    std::conditional_t<finds_index<Op>, Indexed<detail::Widened<T>>,
                       std::conditional_t<std::is_integral_v<T> && std::is_same_v<Op, Sum>,
                                          std::int64_t, detail::Widened<T>>>;

// What `out` points to.
template <class T, class Op>
using Reduced =
    std::conditional_t<finds_index<Op>, std::int64_t,
                       std::conditional_t<std::is_same_v<Op, Sum>, Accumulator<T, Op>, T>>;

// An element as an accumulator. `index` is its position among those that are reduced with it.
template <class Op, class T>
__device__ __forceinline__ Accumulator<T, Op> as_term(T element, std::int64_t index) {
  if constexpr (finds_index<Op>) {
    return {static_cast<detail::Widened<T>>(element), index};
  } else {
    return static_cast<Accumulator<T, Op>>(element);
  }
}

template <class T, class Op>
__device__ __forceinline__ Reduced<T, Op> as_result(Accumulator<T, Op> total) {
  if constexpr (finds_index<Op>) {
    return total.index;
  } else {
    return static_cast<Reduced<T, Op>>(total);
  }
}

}  // namespace kstudy
