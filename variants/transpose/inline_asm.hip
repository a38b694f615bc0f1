// unroll with every global load and store written in assembly, to say what C++ cannot: that each
// byte is touched once, so the caches may evict it first. The traffic is the same.
#include <kstudy/transpose.hpp>

namespace {

constexpr unsigned side = 32;
constexpr unsigned items = 4;
constexpr unsigned block_height = side / items;
constexpr unsigned block_size = side * block_height;

#if defined(__AMDGCN__)

// The registers that hold one T. Bytes and halves take a whole one.
using FourWords = unsigned __attribute__((ext_vector_type(4)));
template <class T>
using Bits = std::conditional_t<sizeof(T) <= 4, unsigned,
                                std::conditional_t<sizeof(T) == 8, std::uint64_t, FourWords>>;

// Each generation has its own word for "streaming". `way` is LOAD or STORE.
#if defined(__GFX12__)
#define STREAMING(way) " th:TH_" #way "_NT\n"
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
#define STREAMING(way) " nt\n"
#else
#define STREAMING(way) " slc\n"
#endif

#if defined(__GFX12__)
#define AFTER_LOADS "s_wait_loadcnt_dscnt 0"
#else
#define AFTER_LOADS "s_waitcnt vmcnt(0) lgkmcnt(0)"
#endif

// A wide store still reads its registers for two cycles after it issues. On gfx101x it must also
// have read EXEC before the end of a branch writes that. The compiler sees to both only in its own
// code.
#if defined(__gfx1010__) || defined(__gfx1011__) || defined(__gfx1012__) || defined(__gfx1013__)
#define AFTER_STORE "s_waitcnt_depctr 0xffe3\ns_nop 1"
#else
#define AFTER_STORE "s_nop 1"
#endif

// The compiler does not wait for a load that it cannot see, so one statement issues all four and
// then waits. `flat_` is the one form that gfx8 to gfx12 share; gfx11 renamed the sizes (dword is
// b32), but its assembler takes the old names too.
// clang-format off
#define LOAD_FOUR(size)                                                             \
  asm volatile("flat_load_" size " %0, %4" STREAMING(LOAD)                          \
               "flat_load_" size " %1, %5" STREAMING(LOAD)                          \
               "flat_load_" size " %2, %6" STREAMING(LOAD)                          \
               "flat_load_" size " %3, %7" STREAMING(LOAD)                          \
               AFTER_LOADS                                                          \
               : "=&v"(cells[0]), "=&v"(cells[1]), "=&v"(cells[2]), "=&v"(cells[3]) \
               : "v"(from[0]), "v"(from[1]), "v"(from[2]), "v"(from[3]))

#define STORE(size)                                                                 \
  asm volatile("flat_store_" size " %0, %1" STREAMING(STORE) AFTER_STORE            \
               :: "v"(to), "v"(cell) : "memory")
// clang-format on

template <class T>
__device__ __forceinline__ void load(Bits<T> (&cells)[items], const T* (&from)[items]) {
  if constexpr (sizeof(T) == 1) LOAD_FOUR("ubyte");
  if constexpr (sizeof(T) == 2) LOAD_FOUR("ushort");
  if constexpr (sizeof(T) == 4) LOAD_FOUR("dword");
  if constexpr (sizeof(T) == 8) LOAD_FOUR("dwordx2");
  if constexpr (sizeof(T) == 16) LOAD_FOUR("dwordx4");
}

template <class T>
__device__ __forceinline__ void store(T* to, Bits<T> cell) {
  if constexpr (sizeof(T) == 1) STORE("byte");
  if constexpr (sizeof(T) == 2) STORE("short");
  if constexpr (sizeof(T) == 4) STORE("dword");
  if constexpr (sizeof(T) == 8) STORE("dwordx2");
  if constexpr (sizeof(T) == 16) STORE("dwordx4");
}

#else

// The registers that hold one T. Bytes and halves take a whole one.
template <class T>
using Bits = std::conditional_t<sizeof(T) <= 4, unsigned,
                                std::conditional_t<sizeof(T) == 8, std::uint64_t, ulonglong2>>;

// PTX is assembled once more, by a compiler that places the waits. `.cs` is "cache streaming".
#define LOAD(operands, ...) asm volatile("ld.global.cs" operands : __VA_ARGS__ : "l"(from[i]))
#define STORE(operands, ...) asm volatile("st.global.cs" operands::"l"(to), __VA_ARGS__ : "memory")

template <class T>
__device__ __forceinline__ void load(Bits<T> (&cells)[items], const T* (&from)[items]) {
#pragma unroll
  for (unsigned i = 0; i < items; ++i) {
    if constexpr (sizeof(T) == 1) LOAD(".u8 %0, [%1];", "=r"(cells[i]));
    if constexpr (sizeof(T) == 2) LOAD(".u16 %0, [%1];", "=r"(cells[i]));
    if constexpr (sizeof(T) == 4) LOAD(".u32 %0, [%1];", "=r"(cells[i]));
    if constexpr (sizeof(T) == 8) LOAD(".u64 %0, [%1];", "=l"(cells[i]));
    if constexpr (sizeof(T) == 16) {
      LOAD(".v2.u64 {%0, %1}, [%2];", "=l"(cells[i].x), "=l"(cells[i].y));
    }
  }
}

template <class T>
__device__ __forceinline__ void store(T* to, Bits<T> cell) {
  if constexpr (sizeof(T) == 1) STORE(".u8 [%0], %1;", "r"(cell));
  if constexpr (sizeof(T) == 2) STORE(".u16 [%0], %1;", "r"(cell));
  if constexpr (sizeof(T) == 4) STORE(".u32 [%0], %1;", "r"(cell));
  if constexpr (sizeof(T) == 8) STORE(".u64 [%0], %1;", "l"(cell));
  if constexpr (sizeof(T) == 16) STORE(".v2.u64 [%0], {%1, %2};", "l"(cell.x), "l"(cell.y));
}

#endif

template <class T>
__global__ void __launch_bounds__(block_size)
    turn_tiles(T* out, const T* in, std::size_t rows, std::size_t cols) {
  // The spare column spreads each column of the tile over all 32 banks instead of one.
  __shared__ Bits<T> tile[side][side + 1];
  const unsigned x = threadIdx.x;

  // A grid stops at 65,535 blocks a side. These loops turn again only on a longer matrix.
  for (std::size_t top = blockIdx.y * side; top < rows; top += gridDim.y * side) {
    for (std::size_t left = blockIdx.x * side; left < cols; left += gridDim.x * side) {
      // The four loads are one statement, so one past the edge reads in[0] instead.
      const T* from[items];
#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = threadIdx.y + i * block_height;
        from[i] = top + y < rows && left + x < cols ? &in[(top + y) * cols + left + x] : in;
      }
      Bits<T> cells[items];
      load<T>(cells, from);
#pragma unroll
      for (unsigned i = 0; i < items; ++i) tile[threadIdx.y + i * block_height][x] = cells[i];
      __syncthreads();  // the mirror cells come from other waves

#pragma unroll
      for (unsigned i = 0; i < items; ++i) {
        const unsigned y = threadIdx.y + i * block_height;
        if (left + y < cols && top + x < rows) store(&out[(left + y) * rows + top + x], tile[x][y]);
      }
      __syncthreads();  // the next tile must not overwrite cells that are still being read
    }
  }
}

template <class T>
void launch(const kstudy::Transpose<T>& p, kstudy::Gpu& gpu) {
  if (p.rows == 0 || p.cols == 0) return;
  const dim3 block(side, block_height);
  const dim3 grid(kstudy::capped_grid(kstudy::ceil_div(p.cols, side)),
                  kstudy::capped_grid(kstudy::ceil_div(p.rows, side)));
  turn_tiles<T><<<grid, block, 0, gpu.stream>>>(p.out, p.in, p.rows, p.cols);
}

constexpr const char* description = "Streaming loads and stores in AMDGCN or PTX";

}  // namespace

KSTUDY_VARIANT(transpose, inline_asm, launch, description);
