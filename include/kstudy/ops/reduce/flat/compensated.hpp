// A sum of doubles that keeps what its additions round away. Most of a tree's error comes from its
// last few additions, whose results are the largest, and there is no wider type to do them in.
#pragma once

#include <kstudy/ops/runtime.hpp>

#include <cmath>

namespace kstudy::ops::detail::reduction {

struct Compensated {
  double sum;
  double lost;

  Compensated() = default;
  __device__ __forceinline__ explicit Compensated(double rounded, double error = 0)
      : sum(rounded), lost(error) {}

  // Knuth's two-sum finds the error of an addition exactly, whichever term is the larger.
  __device__ __forceinline__ Compensated operator+(Compensated other) const {
    const double total = sum + other.sum;
    const double from_other = total - sum;
    const double error = (sum - (total - from_other)) + (other.sum - from_other);
    return Compensated(total, lost + other.lost + error);
  }

  // After an infinity the error is NaN, and the sum is right as it is.
  __device__ __forceinline__ explicit operator double() const {
    return isfinite(lost) ? sum + lost : sum;
  }
};

}  // namespace kstudy::ops::detail::reduction
