// The values live in __device__ variables. The host asks for the address and the size of each, and
// copies to it as to any device memory: two small transfers ahead of every kernel.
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
  // On the host, &g is not a device address: only the runtime knows where the variable is.
  void* address = nullptr;
  std::size_t bytes = 0;
  kstudy::check(hipGetSymbolAddress(&address, HIP_SYMBOL(g)));
  kstudy::check(hipGetSymbolSize(&bytes, HIP_SYMBOL(g)));
  kstudy::check(hipMemcpy(address, &p.g, bytes, hipMemcpyHostToDevice));

  kstudy::check(hipGetSymbolAddress(&address, HIP_SYMBOL(table)));
  kstudy::check(hipGetSymbolSize(&bytes, HIP_SYMBOL(table)));
  kstudy::check(hipMemcpy(address, p.table, bytes, hipMemcpyHostToDevice));

  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size));
  add_globals<<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.count);
}

}  // namespace

KSTUDY_VARIANT(device_globals, symbol_address, launch,
               "hipMemcpy to the addresses of __device__ variables");
