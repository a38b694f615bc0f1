#include "harness/backends/gpu/kernels.hpp"

#include <kstudy/portability.hpp>

#include <algorithm>

#include "harness/arrays/digest.hpp"
#include "harness/backends/gpu/runtime.hpp"

namespace kstudy::gpu {
namespace {

constexpr unsigned block = 256;
constexpr unsigned reads_in_flight = 4;
constexpr unsigned chunks_per_line = 8;
constexpr std::size_t most_blocks = 1 << 23;  // on AMD, grid x block must stay under 2^32

__device__ std::size_t first_index() { return std::size_t{blockIdx.x} * block + threadIdx.x; }
__device__ std::size_t all_threads() { return std::size_t{gridDim.x} * block; }

__global__ void digest_words(const unsigned char* bytes, std::size_t count,
                             unsigned long long* digest) {
  const bool aligned = reinterpret_cast<std::uintptr_t>(bytes) % 8 == 0;
  unsigned long long sum = 0;
  for (std::size_t i = first_index(); 8 * i < count; i += all_threads()) {
    std::uint64_t word = 0;
    if (aligned && 8 * i + 8 <= count) {
      word = reinterpret_cast<const std::uint64_t*>(bytes)[i];
    } else {
      for (unsigned b = 0; b < 8 && 8 * i + b < count; ++b) {
        word |= std::uint64_t{bytes[8 * i + b]} << (8 * b);
      }
    }
    sum += digest_term(word, i);
  }
  for (int mask = warpSize / 2; mask > 0; mask /= 2) sum += shuffle_xor(sum, mask);
  if (threadIdx.x % warpSize == 0) atomicAdd(digest, sum);
}

__global__ void fill_words(std::uint64_t* words, std::size_t count) {
  for (std::size_t i = first_index(); i < count; i += all_threads()) words[i] = random_bits(0, i);
}

__device__ __forceinline__ void read_share(const uint4* __restrict__ chunks, std::size_t count,
                                           unsigned* sink, bool checked) {
  unsigned folded = 0;
  for (std::size_t first = std::size_t{blockIdx.x} * block * reads_in_flight + threadIdx.x;
       first < count; first += all_threads() * reads_in_flight) {
    uint4 loaded[reads_in_flight];
#pragma unroll
    for (unsigned i = 0; i < reads_in_flight; ++i) {
      loaded[i] = first + i * block < count ? chunks[first + i * block] : make_uint4(0, 0, 0, 0);
    }
#pragma unroll
    for (const uint4& chunk : loaded) folded ^= chunk.x ^ chunk.y ^ chunk.z ^ chunk.w;
  }
  // The comparison, which is next to never true, keeps the compiler from skipping the loads.
  if (checked || folded == 0x9e3779b9) atomicXor(sink, folded);
}

__global__ void read_chunks(const uint4* __restrict__ chunks, std::size_t count, unsigned* sink,
                            bool checked) {
  read_share(chunks, count, sink, checked);
}

// Each block writes an even share of the cache lines: `lines_per_block` of them, in units of 2^-24.
__global__ void read_and_write_chunks(const uint4* __restrict__ from, std::size_t from_count,
                                      ulonglong2* __restrict__ to, std::size_t to_count,
                                      std::uint64_t lines_per_block, unsigned* sink, bool checked) {
  read_share(from, from_count, sink, checked);
  const std::size_t begin = (blockIdx.x * lines_per_block >> 24) * chunks_per_line;
  const std::size_t end = ((blockIdx.x + 1) * lines_per_block >> 24) * chunks_per_line;
  for (std::size_t i = begin + threadIdx.x; i < end && i < to_count; i += block) {
    to[i] = make_ulonglong2(random_bits(0, 2 * i), random_bits(0, 2 * i + 1));
  }
}

__global__ void copy_chunks(uint4* __restrict__ to, const uint4* __restrict__ from,
                            std::size_t count) {
  for (std::size_t i = first_index(); i < count; i += all_threads()) to[i] = from[i];
}

// A look at host memory takes a microsecond or two. The wait must end by itself, since a variant
// may synchronise, and loading a kernel for its first launch does.
__global__ void wait_until_open(const volatile int* open) {
  for (int looks = 0; looks < 2000 && *open == 0; ++looks) {
  }
}

__global__ void dependent_steps(unsigned* sink) {
  unsigned value = *sink;
  for (int step = 0; step < 8192; ++step) value = value * value + 1;
  *sink = value;
}

template <class... Parameter, class... Argument>
void enqueue(void (*kernel)(Parameter...), unsigned blocks, unsigned threads,
             Argument... arguments) {
  hipLaunchKernelGGL(kernel, dim3(blocks), dim3(threads), 0, nullptr, arguments...);
  require(hipGetLastError());
}

}  // namespace

void enqueue_digest(std::span<const std::byte> bytes, unsigned long long* digest) {
  require(hipMemsetAsync(digest, 0, sizeof *digest, nullptr));
  enqueue(digest_words, capped_grid(ceil_div(bytes.size(), 8 * block), 4096), block,
          reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest);
}

void enqueue_random_fill(std::span<Chunk> chunks) {
  enqueue(fill_words, capped_grid(ceil_div(chunks.size(), block)), block,
          reinterpret_cast<std::uint64_t*>(chunks.data()), 2 * chunks.size());
}

void enqueue_read(std::span<const Chunk> chunks, unsigned* sink, bool checked) {
  enqueue(read_chunks, capped_grid(ceil_div(chunks.size(), block * reads_in_flight), most_blocks),
          block, reinterpret_cast<const uint4*>(chunks.data()), chunks.size(), sink, checked);
}

void enqueue_read_and_write(std::span<const Chunk> from, std::span<Chunk> to, unsigned* sink,
                            bool checked) {
  const std::size_t most = std::max(from.size(), to.size());
  const unsigned blocks = capped_grid(ceil_div(most, block * reads_in_flight), most_blocks);
  enqueue(read_and_write_chunks, blocks, block, reinterpret_cast<const uint4*>(from.data()),
          from.size(), reinterpret_cast<ulonglong2*>(to.data()), to.size(),
          ceil_div(ceil_div(to.size(), chunks_per_line) << 24, blocks), sink, checked);
}

void enqueue_copy(Chunk* to, std::span<const Chunk> from) {
  enqueue(copy_chunks, capped_grid(ceil_div(from.size(), block), most_blocks), block,
          reinterpret_cast<uint4*>(to), reinterpret_cast<const uint4*>(from.data()), from.size());
}

void enqueue_wait(const volatile int* open) { enqueue(wait_until_open, 1, 1, open); }

void enqueue_clock_probe(unsigned* sink) { enqueue(dependent_steps, 1, 1, sink); }

}  // namespace kstudy::gpu
