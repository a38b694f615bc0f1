// For matrices whose rows all start on a sector, in the input and in the output: the classic tiled
// transpose with 16-byte accesses on both sides. Each thread loads a vector from each of a few
// rows and transposes them in registers, so even bytes cross shared memory a word at a time.
//
//   a thread's loads (Items = 2)       its pieces in the tile, whose rows are the output's
//     a0 a1 a2 a3                        tile[x]      .. a0 b0 ..
//     b0 b1 b2 b3                        tile[x + 1]  .. a1 b1 ..   and so on
#pragma once

#include <kstudy/ops/transpose/tiling.hpp>
#include <kstudy/ops/vector.hpp>

namespace kstudy::ops::detail::transposition {

// A tile is `Across` vectors wide, and each thread loads from `Items` consecutive rows of it.
template <unsigned Threads, unsigned Across, unsigned Items>
struct AlignedTile {
  static constexpr unsigned threads = Threads, across = Across, items = Items;
  static constexpr unsigned height = Threads / Across * Items;
  template <class T>
  static constexpr unsigned width = Across * Vector<T>::length;
};

// Matrices of one shape whose rows need not follow one another, as in a permute of three axes. The
// strides count elements.
struct Stack {
  static constexpr std::ptrdiff_t max_matrices = 65535;  // a grid's height

  std::ptrdiff_t rows, cols;
  std::ptrdiff_t in_row = cols, out_row = rows;
  std::ptrdiff_t matrices = 1, in_matrix = 0, out_matrix = 0;
};

template <class T, unsigned Threads, unsigned Across, unsigned Items>
__global__ __launch_bounds__(Threads) void aligned(T* out, const T* in, Stack stack,
                                                   TileOrder order) {
  constexpr unsigned length = Vector<T>::length;
  constexpr unsigned width = Across * length;
  constexpr unsigned height = Threads / Across * Items;
  constexpr unsigned down = height / length;   // vectors in one of the tile's columns
  constexpr unsigned pieces = length / Items;  // threads that fill one of those vectors
  using Piece = Bits<Items * sizeof(T)>;
  static_assert(length % Items == 0 && down % 8 == 0 && Threads % down == 0);

  // The tile, already transposed. Lanes write to rows of it that start in the same bank, so each
  // such row keeps its vectors in another order; eight vectors span the banks.
  __shared__ Vector<T> tile[width][down];
  const auto slot = [](unsigned col, unsigned vector) { return vector ^ (col / length % 8); };

  const std::ptrdiff_t rows = stack.rows, cols = stack.cols;
  const auto [top, left] = order.corner(height, width);
  in += blockIdx.y * stack.in_matrix;
  out += blockIdx.y * stack.out_matrix;

  const unsigned x = threadIdx.x % Across * length;  // coalesces the loads
  const unsigned y = threadIdx.x / Across;
  if (top + y * Items < rows && left + x < cols) {
    Vector<T> loaded[Items];
#pragma unroll
    for (unsigned item = 0; item < Items; ++item) {
      loaded[item] = load(in + (top + y * Items + item) * stack.in_row + left + x);
    }
#pragma unroll
    for (unsigned j = 0; j < length; ++j) {
      Piece piece = 0;
#pragma unroll
      for (unsigned item = 0; item < Items; ++item) {
        piece |= static_cast<Piece>(loaded[item].get(j)) << (item * 8 * sizeof(T));
      }
      reinterpret_cast<Piece*>(&tile[x + j][slot(x, y / pieces)])[y % pieces] = piece;
    }
  }
  __syncthreads();  // each vector below comes from other threads

  const unsigned vector = threadIdx.x % down;  // coalesces the stores
  const std::ptrdiff_t row = top + vector * length;
#pragma unroll
  for (unsigned item = 0; item < Items; ++item) {
    const unsigned col = (item * Threads + threadIdx.x) / down;
    if (row < rows && left + col < cols) {
      store(out + (left + col) * stack.out_row + row, tile[col][slot(col, vector)]);
    }
  }
}

template <class Shape, class T>
Status launch_aligned(T* out, const T* in, const Stack& stack, const Target& gpu) {
  const Matrix<T> first{in, out, std::size_t(stack.rows), std::size_t(stack.cols)};
  const TileOrder order = order_tiles(first, gpu, Shape::height, Shape::template width<T>);
  return launch(aligned<T, Shape::threads, Shape::across, Shape::items>,
                dim3(order.tiles, stack.matrices), Shape::threads, gpu.stream, out, in, stack,
                order);
}

}  // namespace kstudy::ops::detail::transposition
