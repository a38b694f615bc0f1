// The transpose study: out[c][r] = in[r][c], both row-major.
#pragma once

#include <kstudy/variant.hpp>

namespace kstudy {

template <class T>
struct Transpose {
  const T* in;  // rows x cols
  T* out;       // cols x rows
  std::size_t rows;
  std::size_t cols;

  static constexpr const char* dtype = dtype_name<T>;
  static Transpose from(const Arguments& a) {
    return {a.operand<T>(0), a.operand<T>(1), a.shape[0], a.shape[1]};
  }
};

namespace studies {
// Every element type, for a study that only moves bits: one instance of a kernel serves all the
// types of one size.
template <template <class> class P>
using BitMovingProblems =
    Problems<P<std::uint8_t>, CarriedAs<P<bool>, P<std::uint8_t>>,
             CarriedAs<P<std::int8_t>, P<std::uint8_t>>, P<__half>,
             CarriedAs<P<bfloat16>, P<__half>>, CarriedAs<P<std::int16_t>, P<__half>>,
             CarriedAs<P<std::uint16_t>, P<__half>>, P<float>, CarriedAs<P<std::int32_t>, P<float>>,
             CarriedAs<P<std::uint32_t>, P<float>>, P<double>,
             CarriedAs<P<std::int64_t>, P<double>>, CarriedAs<P<std::uint64_t>, P<double>>,
             CarriedAs<P<Complex<float>>, P<double>>, P<Complex<double>>>;

using transpose = BitMovingProblems<Transpose>;
}  // namespace studies

}  // namespace kstudy
