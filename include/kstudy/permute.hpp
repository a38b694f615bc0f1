// The permute study: axis k of the output is axis axes[k] of the input. Both are row-major.
#pragma once

#include <kstudy/transpose.hpp>

namespace kstudy {

template <class T>
struct Permute {
  static constexpr int max_rank = 32;

  const T* in;
  T* out;
  int rank;                    // 1 to max_rank
  const std::uint64_t* shape;  // of the input, on the host
  const std::int64_t* axes;    // on the host; none is negative

  // The elements that one step along an axis of the input skips.
  std::size_t stride(int axis) const {
    std::size_t product = 1;
    for (int inner = axis + 1; inner < rank; ++inner) product *= shape[inner];
    return product;
  }
  std::size_t count() const { return stride(-1); }

  static constexpr const char* dtype = dtype_name<T>;
  static Permute from(const Arguments& a) {
    return {a.operand<T>(0), a.operand<T>(1), static_cast<int>(a.rank), a.shape,
            a.param("axes").integers};
  }
};

namespace studies {
using permute = BitMovingProblems<Permute>;
}  // namespace studies

}  // namespace kstudy
