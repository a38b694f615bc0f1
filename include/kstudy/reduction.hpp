// The reduction study: *out is the sum, the minimum or the maximum of in[0, count).
#pragma once

#include <kstudy/variant.hpp>

#include <limits>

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

// What a kernel computes in: float for f16, 64 bits for integer sums, otherwise T.
template <class T, class Op>
using Accumulator = std::conditional_t<
    std::is_same_v<T, __half>, float,
    std::conditional_t<std::is_integral_v<T> && std::is_same_v<Op, Sum>, std::int64_t, T>>;

// What `out` points to.
template <class T, class Op>
using Reduced = std::conditional_t<std::is_same_v<Op, Sum>, Accumulator<T, Op>, T>;

template <class T, class Op>
struct Reduction {
  const T* in;
  Reduced<T, Op>* out;
  std::size_t count;

  static constexpr const char* dtype = dtype_name<T>;
  static constexpr const char* op = Op::name;
  static Reduction from(const Arguments& a) {
    return {a.operand<T>(0), a.operand<Reduced<T, Op>>(1), a.shape[0]};
  }
};

namespace studies {
template <class... T>
using Reductions = Problems<Reduction<T, Sum>..., Reduction<T, Min>..., Reduction<T, Max>...>;

using reduction = Reductions<std::int32_t, std::int64_t, __half, float, double>;
}  // namespace studies

}  // namespace kstudy
