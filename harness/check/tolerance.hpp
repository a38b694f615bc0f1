// The rule `Close`: NumPy's allclose, with defaults by element type.
#pragma once

#include <kstudy/study.hpp>

#include <complex>
#include <string>

namespace kstudy {

using Number = std::complex<double>;

Number number_at(const Array& array, std::size_t index);

// Written so that a NaN fails unless a NaN is expected.
bool is_within(Number actual, Number expected, double bound);

struct Tolerance {
  // What the rule states, and else the default for the output's type.
  Tolerance(const Close& rule, const Dtype& output);

  double bound(Number expected) const { return atol + rtol * std::abs(expected); }
  // "rtol 0.0001 and atol 1e-05"
  std::string text() const;

  // Whether an output of zeros would pass, although other values are expected.
  bool passes_zeros(const Array& expected) const;
  // "it would pass with rtol 0.02, or with atol 0.13": each is the least that does with the other
  // left as it is.
  std::string advice(const Array& actual, const Array& expected) const;

  double rtol = 0;
  double atol = 0;
};

}  // namespace kstudy
