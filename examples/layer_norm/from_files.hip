// The layer norm as a variant of the arrays study, for the files of save_numpy.py or save_torch.py.
#include <kstudy/arrays.hpp>

#include "kernel.hpp"

#ifndef ELEMENT
#define ELEMENT float
#endif

namespace {

void launch(const kstudy::Arrays& p, kstudy::Gpu& gpu) {
  const std::size_t rows = p.shape("x")[0];
  const std::size_t cols = p.shape("x")[1];
  layer_norm_rows<<<kstudy::capped_grid(rows), BLOCK, 0, gpu.stream>>>(
      p.output<ELEMENT>("y"), p.output<float>("mean"), p.output<float>("rstd"),
      p.input<ELEMENT>("x"), p.input<ELEMENT>("weight"), p.input<ELEMENT>("bias"),
      p.scalar<float>("eps"), rows, cols);
}

}  // namespace

KSTUDY_VARIANT(arrays, block_per_row, launch, "One block a row");
