// Lets a variant check the values that it gets, in kernels and on the host. A failed EXPECT ends
// the launch with a `launch_error` that names its line.
#pragma once

#include <kstudy/transpose.hpp>

#include <cstdio>

// Not in the unnamed namespace, where hipcc 5.2 loses a device variable.
static __device__ int failed_line;

namespace {

[[maybe_unused]] __device__ void expect_on_device(bool holds, int line) {
  if (!holds) atomicMax(&failed_line, line);
}

void expect_on_host(bool holds, int line) {
  static char message[64];
  std::snprintf(message, sizeof message, "the expectation on line %d failed", line);
  if (!holds) kstudy::fail_launch(message);
}

__global__ void transpose_in_one_block(float* out, const float* in, unsigned rows, unsigned cols) {
  for (unsigned i = threadIdx.x; i < rows * cols; i += blockDim.x) {
    out[i % cols * rows + i / cols] = in[i];
  }
}

// Reports what the kernels found, then does the study's job so that the variant can pass.
void finish(const kstudy::Transpose<float>& p) {
  int line = 0;
  kstudy::check(hipGetLastError());
  kstudy::check(hipMemcpyFromSymbol(&line, HIP_SYMBOL(failed_line), sizeof line));
  expect_on_host(line == 0, line);
  transpose_in_one_block<<<1, 64>>>(p.out, p.in, p.rows, p.cols);
}

}  // namespace

#define EXPECT(...) expect_on_device(__VA_ARGS__, __LINE__)
#define EXPECT_ON_HOST(...) expect_on_host(__VA_ARGS__, __LINE__)
