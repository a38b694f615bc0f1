// The layer_norm study: each row of x is brought to mean 0 and variance 1, then scaled and shifted.
#pragma once

#include <kstudy/variant.hpp>

struct LayerNorm {
  const float* x;       // rows x cols
  const float* weight;  // cols
  const float* bias;    // cols
  float eps;
  float* y;     // rows x cols
  float* mean;  // rows
  float* rstd;  // rows: one over the standard deviation
  std::size_t rows;
  std::size_t cols;

  static constexpr const char* dtype = kstudy::dtype_name<float>;
  static LayerNorm from(const kstudy::Arguments& a) {
    return {.x = a.input<float>("x"),
            .weight = a.input<float>("weight"),
            .bias = a.input<float>("bias"),
            .eps = a.scalar<float>("eps"),
            .y = a.output<float>("y"),
            .mean = a.output<float>("mean"),
            .rstd = a.output<float>("rstd"),
            .rows = a.shape[0],
            .cols = a.shape[1]};
  }
};

namespace kstudy::studies {
using layer_norm = Problems<LayerNorm>;
}  // namespace kstudy::studies
