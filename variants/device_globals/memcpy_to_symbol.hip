// symbol_address with the look-up and the copy in one call. The transfers are the same, and the
// runtime now refuses a copy that would run past the variable's end.
#include <kstudy/device_globals.hpp>

constexpr unsigned table_size = kstudy::DeviceGlobals::table_size;

// `static`, and outside the unnamed namespace: in it, hipcc 5.2 would optimise them away.
static __device__ float g;
static __device__ float table[table_size];

namespace {

constexpr unsigned block_size = 256;

__global__ void add_globals(float* out, const float* in, std::size_t count) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < count; i += gridDim.x * block_size) {
    out[i] = in[i] + g + table[i % table_size];
  }
}

void launch(const kstudy::DeviceGlobals& p, kstudy::Gpu& gpu) {
  kstudy::check(hipMemcpyToSymbol(HIP_SYMBOL(g), &p.g, sizeof(float)));
  kstudy::check(hipMemcpyToSymbol(HIP_SYMBOL(table), p.table, table_size * sizeof(float)));

  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size));
  add_globals<<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(device_globals, memcpy_to_symbol, launch,
               "hipMemcpyToSymbol to __device__ variables");
