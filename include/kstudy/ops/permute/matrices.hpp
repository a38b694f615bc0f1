// Many permutes are stacks of transposes, and two of the transposes' kernels can take those.
#pragma once

#include <kstudy/ops/permute/layout.hpp>
#include <kstudy/ops/transpose/strategy.hpp>

#include <optional>

namespace kstudy::ops::detail::permutation {

// Three axes, such as from NCHW to NHWC, where all rows start on sectors.
template <class T>
std::optional<transposition::Stack> as_aligned_stack(const T* out, const T* in,
                                                     const Layout& layout) {
  if (layout.rank != 3) return {};
  const bool cols_next = layout.axes[1].stride == 1;  // in the output
  const Axis rows = layout.axes[0], cols = layout.axes[cols_next ? 1 : 2];
  const Axis stack = layout.axes[cols_next ? 2 : 1];
  if (cols.stride != 1 || stack.size > transposition::Stack::max_matrices ||
      !rows_aligned(in, rows.stride | stack.stride | cols.size, sector_length<T>) ||
      !rows_aligned(out, rows.size, sector_length<T>)) {
    return {};
  }
  return transposition::Stack{.rows = rows.size,
                              .cols = cols.size,
                              .in_row = rows.stride,
                              .out_row = rows.size * (cols_next ? 1 : stack.size),
                              .matrices = stack.size,
                              .in_matrix = stack.stride,
                              .out_matrix = rows.size * (cols_next ? cols.size : 1)};
}

// How to launch a stack, or null if its tiles would be so empty that the tiled kernel is faster. On
// an H100 full ones gain 3% on large tensors, and 20% on those of a few MiB. A large tensor needs
// fuller ones if its matrices are interleaved in the output.
template <class T>
auto choose_tile(const transposition::Stack& stack, const Target& gpu) {
  using Small = typename transposition::Best<sizeof(T)>::Small;
  using Large = typename transposition::Best<sizeof(T)>::Large;
  const auto if_filled = [&]<class Shape>(Shape, float least) {
    const float share =
        filled(stack.rows, Shape::height) * filled(stack.cols, Shape::template width<T>);
    return share >= least ? &transposition::launch_aligned<Shape, T> : nullptr;
  };
  return transposition::is_small(stack.matrices * stack.rows * stack.cols * sizeof(T), gpu)
             ? if_filled(Small{}, 0.45F)
             : if_filled(Large{}, stack.out_row == stack.rows ? 0.45F : 0.85F);
}

// For bytes, a side may be made of several axes, and nothing need be aligned. The rows are the
// output's first axes, and the columns are the source's, until one is among those of the rows:
//
//   source order, innermost first    a  b  c  d  e      columns: a x b, contiguous in the source
//   output order, innermost first    e  c  b  d  a      rows: e x c, contiguous in the output
//                                                       b chains the columns, and d is the stack
struct Split {
  int row_axes;
  unsigned col_axes = 0;  // a bit for each
  std::int64_t rows = 1, cols = 1;
  std::int64_t to_next = 0;  // how far away in the output what follows a row in the source is

  Split(int its_row_axes, const Layout& layout, const DenseAxes& dense)
      : row_axes(its_row_axes), rows(layout.out_stride(its_row_axes)) {
    for (const int a : dense) {
      if (a < row_axes) {
        to_next = layout.out_stride(a);
        break;
      }
      col_axes |= 1U << a;
      cols *= layout.axes[a].size;
    }
  }

  // The share of the kernel's loads that are of use. Idle lanes and the halo take from it, and so
  // does the rest of a row's last cache line, if that is needed too late to be in the cache. With
  // under 48 rows, or chains of under 384 bytes, the tiled kernel won most cases on an H100.
  float useful(const Layout& layout) const {
    if ((col_axes >> row_axes & 1) == 0 || rows < 48 || layout.out_stride(row_axes + 1) < 384)
      return 0;
    const float of_lines = to_next > 32768 ? cols / (cols + 128.F) : 1;
    return filled(cols, 124) * of_lines * rows / (rows + 32 * ceil_div(rows, 256));
  }
};

inline std::optional<transposition::bytes::Matrices> as_matrices(const Layout& layout,
                                                                 const DenseAxes& dense) {
  if (layout.rank > transposition::bytes::max_axes) return {};
  Split best(0, layout, dense);
  for (int row_axes = 1; row_axes < layout.rank; ++row_axes) {
    const Split split(row_axes, layout, dense);
    if (split.useful(layout) > best.useful(layout)) best = split;
  }
  // Over 1500 random permutes on an H100, this is where the two kernels tie.
  if (best.useful(layout) < 0.45F) return {};

  const auto [links, link_stride] = layout.axes[best.row_axes];
  transposition::bytes::Matrices m{
      layout.begin(), layout.end(), Coordinate(link_stride, links), link_stride, {}, {}, {}, {}};
  const auto in_cols = [&](int a) { return (best.col_axes >> a & 1) != 0; };
  for (const int a : dense) {
    if (in_cols(a)) m.cols.add_axis(layout.axes[a].size, layout.out_stride(a));
  }
  for (int a = 0; a < layout.rank; ++a) {
    const auto [size, stride] = layout.axes[a];
    if (a < best.row_axes) {
      m.rows.add_axis(size, stride);
    } else if (!in_cols(a)) {
      m.matrices_in.add_axis(size, stride);
      m.matrices_out.add_axis(size, layout.out_stride(a));
    }
  }
  return m;
}

}  // namespace kstudy::ops::detail::permutation
