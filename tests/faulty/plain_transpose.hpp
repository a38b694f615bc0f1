// A correct transpose, for the variants whose subject is what happens around the kernel.
#pragma once

#include <kstudy/transpose.hpp>

namespace {

__global__ void plain_transpose(float* out, const float* in, unsigned rows, unsigned cols) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols) out[i % cols * rows + i / cols] = in[i];
}

void launch_plainly(const kstudy::Transpose<float>& p, hipStream_t stream = nullptr) {
  plain_transpose<<<p.rows * p.cols / 256 + 1, 256, 0, stream>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace
