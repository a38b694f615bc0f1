// The layer norm as a variant of the layer_norm study, which makes inputs of any shape.
#include "kernel.hpp"
#include "layer_norm.hpp"

namespace {

void launch(const LayerNorm& p, kstudy::Gpu& gpu) {
  layer_norm_rows<<<kstudy::capped_grid(p.rows), BLOCK, 0, gpu.stream>>>(
      p.y, p.mean, p.rstd, p.x, p.weight, p.bias, p.eps, p.rows, p.cols);
}

}  // namespace

KSTUDY_VARIANT(layer_norm, block_per_row, launch, "One block a row");
