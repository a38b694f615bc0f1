// The reduction study: *out is the sum, the minimum or the maximum of in[0, count).
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/variant.hpp>

namespace kstudy {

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
template <class Op>
using Bf16Reduction = OnRequest<Reduction<bfloat16, Op>, Reduction<__half, Op>>;

template <class... T>
using Reductions = Problems<Reduction<T, Sum>..., Reduction<T, Min>..., Reduction<T, Max>...,
                            Bf16Reduction<Sum>, Bf16Reduction<Min>, Bf16Reduction<Max>>;

using reduction = Reductions<std::int32_t, std::int64_t, __half, float, double>;
}  // namespace studies

}  // namespace kstudy
