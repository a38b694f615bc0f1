// A layer norm with one block a row. It reads the row three times, for the mean, the variance and
// the result; only the first comes from memory, since a row stays in the cache.
#pragma once

#include <kstudy/portability.hpp>

#ifndef BLOCK
#define BLOCK 128
#endif
static_assert((BLOCK & (BLOCK - 1)) == 0, "the sum halves the block");

// Every thread gets the total.
__device__ inline float block_sum(float value) {
  __shared__ float partial[BLOCK];
  __syncthreads();  // all have read the last total
  partial[threadIdx.x] = value;
  for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
    __syncthreads();  // the upper half is written
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  __syncthreads();  // the total is written
  return partial[0];
}

template <class T>
__global__ void layer_norm_rows(T* y, float* mean, float* rstd, const T* x, const T* weight,
                                const T* bias, float eps, std::size_t rows, std::size_t cols) {
  for (std::size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    const T* in = x + row * cols;

    float sum = 0;
    for (std::size_t col = threadIdx.x; col < cols; col += BLOCK) sum += float(in[col]);
    const float centre = block_sum(sum) / cols;

    float squares = 0;
    for (std::size_t col = threadIdx.x; col < cols; col += BLOCK) {
      const float distance = float(in[col]) - centre;
      squares += distance * distance;
    }
    const float scale = rsqrtf(block_sum(squares) / cols + eps);

    for (std::size_t col = threadIdx.x; col < cols; col += BLOCK) {
      const float normal = (float(in[col]) - centre) * scale;
      y[row * cols + col] = T(normal * float(weight[col]) + float(bias[col]));
    }
    if (threadIdx.x == 0) {
      mean[row] = centre;
      rstd[row] = scale;
    }
  }
}
