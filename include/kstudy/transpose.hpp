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
template <class T, class Carrier>
using TransposeAs = CarriedAs<Transpose<T>, Transpose<Carrier>>;

// A transpose only moves bits, so one instance of a kernel serves every type of one size.
using transpose = Problems<Transpose<std::uint8_t>, TransposeAs<bool, std::uint8_t>,
                           TransposeAs<std::int8_t, std::uint8_t>, Transpose<__half>,
                           TransposeAs<std::int16_t, __half>, TransposeAs<std::uint16_t, __half>,
                           Transpose<float>, TransposeAs<std::int32_t, float>,
                           TransposeAs<std::uint32_t, float>, Transpose<double>,
                           TransposeAs<std::int64_t, double>, TransposeAs<std::uint64_t, double>,
                           TransposeAs<Complex<float>, double>, Transpose<Complex<double>>>;
}  // namespace studies

}  // namespace kstudy
