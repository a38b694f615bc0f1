// Faults that only a huge case shows, and right kernels that a sample must not blame. Each reads or
// writes the buffers of a transpose of bytes; test_sampling.py looks at findings and counters
// alone.
#include <cassert>
#include <kstudy/transpose.hpp>

namespace {

using Byte = std::uint8_t;
using Problem = kstudy::Transpose<Byte>;

__global__ void rows_by_unsigned(Byte* out, const Byte* in, unsigned cols) {
  const Byte* row = in + blockIdx.x * cols;  // wraps
  out[std::size_t{blockIdx.x} * cols + threadIdx.x] = row[threadIdx.x];
}

__global__ void rows_by_int(Byte* out, int cols) {
  const int first = blockIdx.x * cols;  // wraps
  out[first] = 0;
}

__global__ void loop_by_unsigned(Byte* out, std::size_t count) {
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) out[i] = 0;  // wraps
}

__global__ void copy_with_stride(Byte* out, const Byte* in, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
    out[i] = in[i];
}

// Only the few threads that reach the end go wrong, and they are in no corner of the grid.
__global__ void stride_one_too_far(Byte* out, std::size_t count) {
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i <= count; i += gridDim.x * 256) out[i] = 0;
}

__global__ void rows_one_too_far(Byte* out, std::size_t cols) {
  for (std::size_t i = blockIdx.x * 32 + threadIdx.x; i <= cols; i += gridDim.x * 32)
    out[blockIdx.y * cols + i] = 0;
}

// As a negative number the index ends the loop, and makes no bad address.
__global__ void stride_by_int(Byte* out, std::size_t count) {
  const unsigned stride = gridDim.x * 256;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < count; i += stride) out[i] = 0;  // wraps
}

__global__ void stride_and_narrow(Byte* out, std::size_t count) {
  for (std::size_t i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) {
    const auto narrow = static_cast<unsigned>(i);  // wraps
    out[narrow] = 0;
  }
}

// The grid is far larger than the data, and the last block with work has no guard.
__global__ void tile_without_a_guard(Byte* out, const Byte* in, std::size_t count) {
  const std::size_t first = blockIdx.x * std::size_t{4096};
  if (first >= count) return;
  for (std::size_t i = first + threadIdx.x; i < first + 4096; i += 256) out[i] = in[i];
}

__global__ void hash(Byte* out, const Byte* in, std::size_t count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[(i * 2654435761U + 12345) % count] + in[i * 40503U * 40503U >> 4];
}

__global__ void mended_wraps(Byte* out, std::size_t cols) {
  const std::size_t i = blockIdx.x * cols + threadIdx.x;
  const auto row = static_cast<unsigned>(i / cols);
  const unsigned col = static_cast<unsigned>(i) - row * static_cast<unsigned>(cols);
  out[row * cols + col] = out[(i >> 32 << 32) + static_cast<unsigned>(i)];
  out[i + (static_cast<unsigned>(i + 32) - static_cast<unsigned>(i))] = 0;
}

__global__ void one_row_too_many(Byte* out, std::size_t cols) {
  out[(blockIdx.x + std::size_t{1}) * cols] = 0;
}

__global__ void trusts_its_data(Byte* out, const Byte* in, std::size_t cols) {
  assert(cols == 65536);
  assert(in[blockIdx.x * cols] != 0 || blockIdx.x == 0);
  out[blockIdx.x * cols + in[0] - 1] = 0;
}

void unsigned_product(const Problem& p, kstudy::Gpu&) {
  rows_by_unsigned<<<p.rows, 32>>>(p.out, p.in, p.cols);
}
// It stops short of 2^32, where the unsigned product would wrap first.
void int_product(const Problem& p, kstudy::Gpu&) {
  rows_by_int<<<p.rows * 3 / 4, 1>>>(p.out, p.cols);
}
void unsigned_counter(const Problem& p, kstudy::Gpu&) {
  loop_by_unsigned<<<1, 64>>>(p.out, p.rows * p.cols);
}
void hashed(const Problem& p, kstudy::Gpu&) {
  hash<<<1 << 20, 256>>>(p.out, p.in, p.rows * p.cols);
}
void mended(const Problem& p, kstudy::Gpu&) { mended_wraps<<<p.rows, 32>>>(p.out, p.cols); }
void short_count(const Problem& p, kstudy::Gpu&) {
  copy_with_stride<<<64, 256>>>(p.out, p.in, static_cast<unsigned>(p.rows * p.cols));
}
void last_block(const Problem& p, kstudy::Gpu&) { one_row_too_many<<<p.rows, 1>>>(p.out, p.cols); }
void strided_end(const Problem& p, kstudy::Gpu&) {
  stride_one_too_far<<<1000, 256>>>(p.out, p.rows * p.cols);
}
void last_row_end(const Problem& p, kstudy::Gpu&) {
  rows_one_too_far<<<dim3(101, p.rows / 64), 32>>>(p.out, p.cols * 64);
}
void int_counter(const Problem& p, kstudy::Gpu&) {
  stride_by_int<<<1000, 256>>>(p.out, (std::size_t{1} << 31) + 11);
}
void narrowed(const Problem& p, kstudy::Gpu&) {
  stride_and_narrow<<<1000, 256>>>(p.out, (std::size_t{1} << 32) + 15);
}
void oversized(const Problem& p, kstudy::Gpu&) {
  tile_without_a_guard<<<p.rows * p.cols / 300, 256>>>(p.out, p.in, p.rows * p.cols);
}
void oversized_end(const Problem& p, kstudy::Gpu&) {
  tile_without_a_guard<<<p.rows * p.cols / 300, 256>>>(p.out + 32, p.in + 32, p.rows * p.cols - 32);
}
void by_data(const Problem& p, kstudy::Gpu&) {
  trusts_its_data<<<p.rows, 1>>>(p.out, p.in, p.cols);
}

void by_device(const Problem& p, kstudy::Gpu& gpu) {
  copy_with_stride<<<gpu.compute_units, 256>>>(p.out, p.in, p.rows * p.cols);
}

}  // namespace

KSTUDY_VARIANT(transpose, unsigned_product, unsigned_product, "A row's offset in 32 bits");
KSTUDY_VARIANT(transpose, int_product, int_product, "A row's offset in an int");
KSTUDY_VARIANT(transpose, unsigned_counter, unsigned_counter, "A loop's index in 32 bits");
KSTUDY_VARIANT(transpose, hashed, hashed, "Hashes that wrap on purpose");
KSTUDY_VARIANT(transpose, mended, mended, "Wraps that cancel out");
KSTUDY_VARIANT(transpose, short_count, short_count, "A count in 32 bits");
KSTUDY_VARIANT(transpose, last_block, last_block, "The last block writes past the end");
KSTUDY_VARIANT(transpose, strided_end, strided_end, "A grid-stride loop writes past the end");
KSTUDY_VARIANT(transpose, last_row_end, last_row_end, "The same along each row of the grid");
KSTUDY_VARIANT(transpose, int_counter, int_counter, "An int that wraps in its last turn");
KSTUDY_VARIANT(transpose, narrowed, narrowed, "An index that loses a bit in its last turn");
KSTUDY_VARIANT(transpose, oversized, oversized, "Most blocks lie past the data");
KSTUDY_VARIANT(transpose, oversized_end, oversized_end, "The last busy block reads past the end");
KSTUDY_VARIANT(transpose, by_data, by_data, "An index that only true data keeps in range");
KSTUDY_VARIANT(transpose, by_device, by_device, "A grid as large as the device");
