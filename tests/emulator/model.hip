// Kernels that each have one trait which the model must see. Their outputs mean nothing.
#include <kstudy/transpose.hpp>

namespace {

using Problem = kstudy::Transpose<float>;

template <bool Gathers>
__global__ void walk(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  p.out[i] = p.in[Gathers ? i % p.rows * p.cols + i / p.rows : i];
}

// The second exit hides the loop's end from a sample.
__global__ void copy_until(Problem p) {
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < p.rows * 64; i += gridDim.x * 256) {
    if (i >= p.rows * p.cols) break;
    p.out[i] = p.in[i];
  }
}

__global__ void copy_by_ticket(Problem p, unsigned* tickets) {
  __shared__ unsigned ticket;
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    const std::size_t i = ticket * 256 + threadIdx.x;
    if (i >= p.rows * p.cols) return;
    p.out[i] = p.in[i];
    __syncthreads();
  }
}

template <int Fixed>
__global__ void buffered(Problem p, int count) {
  float held[64];
  const std::size_t first = blockIdx.x * 32 * 256 + threadIdx.x;
  for (int i = 0; i < (Fixed != 0 ? Fixed : count); ++i) held[i] = p.in[first + i * 256];
  for (int i = 0; i < (Fixed != 0 ? Fixed : count); ++i) p.out[first + i * 256] = held[i];
}

template <unsigned Lines>
__global__ void tally(float* totals) {
  if (threadIdx.x % 32 == 0) atomicAdd(totals + blockIdx.x % Lines * 32, 1.0F);
}

struct Table {
  unsigned steps[200];
};

__global__ void by_table(Problem p, Table table) {
  const auto step = [&](unsigned k) { return k % 2 == 0 ? table.steps[k] : table.steps[0]; };
  const std::size_t i = blockIdx.x * 256 + threadIdx.x + step(blockIdx.x % 200);
  p.out[i] = p.in[i];
}

__global__ void stir_bytes(Problem p) {
  const std::size_t i = blockIdx.x * 256 + threadIdx.x;
  unsigned word = __float_as_uint(p.in[i]);
  for (int k = 0; k < 8; ++k) word = __byte_perm(word, threadIdx.x, 0x4213);
  p.out[i] = __uint_as_float(word);
}

}  // namespace

#define VARIANT(name, ...)                                                               \
  static void name(const Problem& p, [[maybe_unused]] kstudy::Gpu& gpu) { __VA_ARGS__; } \
  KSTUDY_VARIANT(transpose, name, name, #name)

VARIANT(plain, walk<false><<<p.rows / 8, 256>>>(p));
VARIANT(sweeps, walk<true><<<p.rows / 8, 256>>>(p));
VARIANT(waits, plain(p, gpu), kstudy::check(hipDeviceSynchronize()));
VARIANT(broken_off, copy_until<<<2, 256>>>(p));
VARIANT(drawn, copy_by_ticket<<<264, 256>>>(p, gpu.scratch<unsigned>(1)));
VARIANT(in_registers, buffered<32><<<p.rows / 256, 256>>>(p, 32));
VARIANT(in_local_memory, buffered<0><<<p.rows / 256, 256>>>(p, 32));
VARIANT(one_line, tally<1><<<p.rows, 256>>>(gpu.scratch<float>(32)));
VARIANT(many_lines, tally<64><<<p.rows, 256>>>(gpu.scratch<float>(64 * 32)));
VARIANT(large_argument, by_table<<<p.rows / 8, 256>>>(p, Table{}));
VARIANT(byte_moves, stir_bytes<<<p.rows / 8, 256>>>(p));
