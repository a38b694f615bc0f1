// unroll with the lane exchange and the arithmetic written in assembly. The traffic is the same,
// and so is the speed: the lesson is how to write it, and that the compiler had already done so.
#include <kstudy/reduction.hpp>

namespace {

constexpr unsigned block_size = 256;
constexpr unsigned items = 8;
constexpr unsigned tile_size = block_size * items;

template <class Op, class A, class WantedOp, class Wanted>
constexpr bool is = std::is_same_v<Op, WantedOp> && std::is_same_v<A, Wanted>;

// Each vendor's branch defines two functions. word_from_lane gives another lane's 32 bits. combine
// is Op, as one instruction where there is one. Float min and max have none, since those drop a
// NaN.
#if defined(__AMDGCN__)

#if defined(__GFX12__)
#define WAIT_FOR_LDS "s_wait_dscnt 0"
#else
#define WAIT_FOR_LDS "s_waitcnt lgkmcnt(0)"
#endif

// ds_bpermute crosses the LDS's switch without using its memory, and addresses lanes in bytes. The
// compiler does not wait for an instruction that it cannot see, hence the wait.
__device__ __forceinline__ unsigned word_from_lane(unsigned word, unsigned lane) {
  unsigned theirs;
  asm volatile("ds_bpermute_b32 %0, %1, %2\n" WAIT_FOR_LDS
               : "=v"(theirs)
               : "v"(lane * 4), "v"(word));
  return theirs;
}

#define COMBINE(instruction)                         \
  asm(instruction " %0, %0, %1" : "+v"(a) : "v"(b)); \
  return a

// The vector unit has no 64-bit integer arithmetic, so that too is left to the compiler.
template <class Op, class A>
__device__ __forceinline__ A combine(A a, A b) {
  if constexpr (is<Op, A, kstudy::Sum, float>) {  // NOLINT(bugprone-branch-clone): asm differs
    COMBINE("v_add_f32");
  } else if constexpr (is<Op, A, kstudy::Sum, double>) {
    COMBINE("v_add_f64");
  } else if constexpr (is<Op, A, kstudy::Min, std::int32_t>) {
    COMBINE("v_min_i32");
  } else if constexpr (is<Op, A, kstudy::Max, std::int32_t>) {
    COMBINE("v_max_i32");
  } else {
    return Op{}(a, b);
  }
}

#else

// 31 is the last lane that may be read, and the mask names the lanes that take part.
__device__ __forceinline__ unsigned word_from_lane(unsigned word, unsigned lane) {
  unsigned theirs;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;"
               : "=r"(theirs)
               : "r"(word), "r"(lane));
  return theirs;
}

// `kind` is the register class: r and l for integers, f and d for floats.
#define COMBINE(instruction, kind)                         \
  asm(instruction " %0, %0, %1;" : "+" kind(a) : kind(b)); \
  return a

template <class Op, class A>
__device__ __forceinline__ A combine(A a, A b) {
  if constexpr (is<Op, A, kstudy::Sum, float>) {
    COMBINE("add.f32", "f");
  } else if constexpr (is<Op, A, kstudy::Sum, double>) {
    COMBINE("add.f64", "d");
  } else if constexpr (is<Op, A, kstudy::Sum, std::int64_t>) {
    COMBINE("add.s64", "l");
  } else if constexpr (is<Op, A, kstudy::Min, std::int32_t>) {
    COMBINE("min.s32", "r");
  } else if constexpr (is<Op, A, kstudy::Max, std::int32_t>) {
    COMBINE("max.s32", "r");
  } else if constexpr (is<Op, A, kstudy::Min, std::int64_t>) {
    COMBINE("min.s64", "l");
  } else if constexpr (is<Op, A, kstudy::Max, std::int64_t>) {
    COMBINE("max.s64", "l");
  } else {
    return Op{}(a, b);
  }
}

#endif

// Leaves the result in lane 0. Every lane of the wave must call it.
template <class Op, class A>
__device__ __forceinline__ A reduce_wave(A value) {
  const unsigned lane = threadIdx.x % warpSize;
#pragma unroll  // warpSize is not a constant expression, so count down from the widest wave
  for (int half = kstudy::max_wave_size / 2; half > 0; half /= 2) {
    if (half >= warpSize) continue;
    unsigned words[sizeof(A) / 4];
    __builtin_memcpy(words, &value, sizeof(A));
    for (unsigned& word : words) word = word_from_lane(word, lane ^ half);
    A theirs;
    __builtin_memcpy(&theirs, words, sizeof(A));
    value = combine<Op>(value, theirs);
  }
  return value;
}

// A is the type to compute in.
template <class A, class Op, class Out, class In>
__global__ void __launch_bounds__(block_size)
    reduce_blocks(Out* out, const In* in, std::size_t count) {
  __shared__ A wave_results[block_size / 32];  // enough for either wave size
  const unsigned thread = threadIdx.x;
  const unsigned lane = thread % warpSize;
  const unsigned wave = thread / warpSize;

  // The grid stops at 65,535 blocks, so on a longer input a block takes several tiles.
  A value = Op::template identity<A>;
  for (std::size_t tile = blockIdx.x * tile_size; tile < count; tile += gridDim.x * tile_size) {
    const In* first = in + tile;
    if (tile + tile_size <= count) {
      // A thread's items lie a block apart, so that each load coalesces across the wave.
      In loaded[items];
#pragma unroll
      for (unsigned i = 0; i < items; ++i) loaded[i] = first[i * block_size + thread];
#pragma unroll
      for (unsigned i = 0; i < items; ++i) value = combine<Op>(value, A(loaded[i]));
    } else {
      for (unsigned i = thread; tile + i < count; i += block_size)
        value = combine<Op>(value, A(first[i]));
    }
  }

  value = reduce_wave<Op>(value);
  if (lane == 0) wave_results[wave] = value;
  __syncthreads();  // the first wave reads what the others wrote

  if (wave == 0) {
    value = Op::template identity<A>;
    if (lane < block_size / warpSize) value = wave_results[lane];
    value = reduce_wave<Op>(value);
    if (lane == 0) out[blockIdx.x] = Out(value);
  }
}

// Each pass leaves one value a block, and the next pass reduces those. No atomics are involved, so
// a float sum adds in the same order every time.
template <class A, class Op, class Out, class In>
void reduce(Out* out, const In* in, std::size_t count, kstudy::Gpu& gpu) {
  const unsigned blocks = kstudy::capped_grid(kstudy::ceil_div(count, tile_size));
  if (blocks == 1) {
    reduce_blocks<A, Op, Out, In><<<1, block_size, 0, gpu.stream>>>(out, in, count);
  } else {
    A* partials = gpu.scratch<A>(blocks);
    reduce_blocks<A, Op, A, In><<<blocks, block_size, 0, gpu.stream>>>(partials, in, count);
    reduce<A, Op>(out, partials, blocks, gpu);
  }
}

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  reduce<kstudy::Accumulator<T, Op>, Op>(p.out, p.in, p.count, gpu);
}

constexpr const char* description = "Lane exchange and arithmetic in AMDGCN or PTX";

}  // namespace

KSTUDY_VARIANT(reduction, inline_asm, launch, description, kstudy::with_bf16);
