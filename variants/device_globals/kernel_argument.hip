// No globals: the values travel by value with the launch. That saves both transfers, and two
// launches with different values can overlap. Arguments are read like constant memory.
#include <kstudy/device_globals.hpp>

#include <algorithm>

namespace {

constexpr unsigned block_size = 256;
constexpr unsigned table_size = kstudy::DeviceGlobals::table_size;

// An array argument would decay to a host pointer. Inside a struct it is copied.
struct Table {
  float entries[table_size];
};

__global__ void add_globals(float* out, const float* in, std::size_t count, float g, Table table) {
  const std::size_t first = blockIdx.x * block_size + threadIdx.x;
  for (std::size_t i = first; i < count; i += gridDim.x * block_size) {
    out[i] = in[i] + g + table.entries[i % table_size];
  }
}

void launch(const kstudy::DeviceGlobals& p, kstudy::Gpu& gpu) {
  Table table;
  std::copy_n(p.table, table_size, table.entries);

  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(p.count, block_size));
  add_globals<<<blocks, block_size, 0, gpu.stream>>>(p.out, p.in, p.count, p.g, table);
}

}  // namespace

KSTUDY_VARIANT(device_globals, kernel_argument, launch, "The values as kernel arguments");
