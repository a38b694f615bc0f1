// Cuts a host matrix into rectangles that cross the link, and are transposed, one by one.
#pragma once

#include <kstudy/streams.hpp>

#include <algorithm>
#include <vector>

namespace {

template <class T>
struct Chunk {
  std::size_t top, left, rows, cols;  // in the input
  T* in;                              // device memory, rows x cols
  T* out;                             // device memory, cols x rows
};

// At most `limit` chunks. A band of whole input rows would come back as a strip of
// short runs, and short runs cross the link slowly. Halving the longer side keeps both runs long.
template <class T>
std::vector<Chunk<T>> cut(const kstudy::Transpose<T>& p, unsigned limit, kstudy::Gpu& gpu) {
  std::vector<Chunk<T>> chunks;
  if (p.rows == 0 || p.cols == 0) return chunks;
  std::size_t height = p.rows;
  std::size_t width = p.cols;
  for (unsigned count = 1; 2 * count <= limit && std::max(height, width) > 32; count *= 2) {
    std::size_t& longer = height >= width ? height : width;
    longer = kstudy::ceil_div(longer, 2);
  }

  // Every chunk has its own place on the device, so none waits for another's to be free.
  T* in = gpu.scratch<T>(p.rows * p.cols);
  T* out = gpu.scratch<T>(p.rows * p.cols);
  for (std::size_t top = 0; top < p.rows; top += height) {
    for (std::size_t left = 0; left < p.cols; left += width) {
      const std::size_t rows = std::min(height, p.rows - top);
      const std::size_t cols = std::min(width, p.cols - left);
      chunks.push_back({top, left, rows, cols, in, out});
      in += rows * cols;
      out += rows * cols;
    }
  }
  return chunks;
}

// Pitches and widths count elements.
template <class T>
void copy_rows(T* to, std::size_t to_pitch, const T* from, std::size_t from_pitch,
               std::size_t width, std::size_t rows, hipMemcpyKind kind, hipStream_t stream) {
  constexpr std::size_t size = sizeof(T);
  if (to_pitch == width && from_pitch == width) {
    kstudy::check(hipMemcpyAsync(to, from, rows * width * size, kind, stream));
  } else if (std::max(to_pitch, from_pitch) * size <= INT32_MAX) {
    kstudy::check(hipMemcpy2DAsync(to, to_pitch * size, from, from_pitch * size, width * size, rows,
                                   kind, stream));
  } else {  // too long a pitch for a 2D copy, so there are only a few rows
    for (std::size_t row = 0; row < rows; ++row) {
      kstudy::check(
          hipMemcpyAsync(to + row * to_pitch, from + row * from_pitch, width * size, kind, stream));
    }
  }
}

template <class T>
void copy_in(const kstudy::Transpose<T>& p, const Chunk<T>& chunk, hipStream_t stream) {
  copy_rows(chunk.in, chunk.cols, p.in + chunk.top * p.cols + chunk.left, p.cols, chunk.cols,
            chunk.rows, hipMemcpyHostToDevice, stream);
}

template <class T>
void copy_out(const kstudy::Transpose<T>& p, const Chunk<T>& chunk, hipStream_t stream) {
  copy_rows(p.out + chunk.left * p.rows + chunk.top, p.rows, chunk.out, chunk.rows, chunk.rows,
            chunk.cols, hipMemcpyDeviceToHost, stream);
}

}  // namespace
