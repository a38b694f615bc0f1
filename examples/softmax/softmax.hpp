// The softmax study: out[r][c] = exp(in[r][c]) / the sum over row r of exp(in), both row-major.
#pragma once

#include <kstudy/variant.hpp>

struct Softmax {
  const float* in;
  float* out;
  std::size_t rows;
  std::size_t cols;

  static constexpr const char* dtype = kstudy::dtype_name<float>;
  static Softmax from(const kstudy::Arguments& a) {
    return {a.input<float>("in"), a.output<float>("out"), a.shape[0], a.shape[1]};
  }
};

// KSTUDY_VARIANT(softmax, ...) looks the study's problems up under this name.
namespace kstudy::studies {
using softmax = Problems<Softmax>;
}  // namespace kstudy::studies
