// The box of the tensor that a block moves. Memory is fast in long pieces, so the box takes the
// source's innermost axes, which make its rows, and the output's, which make its runs:
//
//   source order, innermost first    a  b [c] d  e  f     a row is a x b x a piece of c
//   output order, innermost first    e  a [f] b  d  c     a run is e x a x a piece of f
//   the box                          a, b and e whole, pieces of c and f, and one index of d
//
// So at most two axes are cut: the outermost of a row, and the outermost of a run. Here e x a is
// called the run's period, and the whole of e x a x f a line.
//
// A sector of the output is slow to write in two parts. Where runs are short, a box may therefore
// have a halo: a few more indices of f, with which a block finishes the last sector of each run.
// Then only the ends of lines share sectors. To make lines long, f is fused with its neighbours in
// the output that are not part of a row.
#pragma once

#include <kstudy/ops/division.hpp>
#include <kstudy/ops/permute/layout.hpp>
#include <kstudy/ops/vector.hpp>

#include <algorithm>
#include <bit>

namespace kstudy::ops::detail::permutation {

// The kernel's tables have room for this many rows, runs, and elements in a period. More would
// take shared memory from the tile, for rows and runs that are too short to be fast.
inline constexpr unsigned max_rows = 384;
inline constexpr unsigned max_runs = 256;
inline constexpr unsigned max_period = 512;

struct Box {
  unsigned sides[max_rank];
  unsigned volume = 1;

  unsigned row_length = 1;
  unsigned row_axes = 0;  // a bit for each
  int row_outer = 0;

  // The run's outermost axes. They count as one, of size `periods`, which has the first's side.
  int outer = 0, outer_end = 1;
  unsigned period = 1, periods = 1;
  unsigned halo = 0;  // in periods

  unsigned run_length() const { return period * sides[outer]; }
  unsigned line_length() const { return period * periods; }
  bool in_row(int a) const { return (row_axes >> a & 1) != 0; }

  unsigned room(int a, unsigned max_volume) const { return max_volume / (volume / sides[a]); }

  void set_side(int a, unsigned side) {
    volume = volume / sides[a] * side;
    sides[a] = side;
  }
};

// Cuts an axis evenly. Where the axis ends on a multiple of 256 bytes, a cache line or a sector, so
// do its pieces, unless that gives up more than a third of their length.
inline unsigned aligned_piece(unsigned size, unsigned most, unsigned stride_bytes) {
  if (size <= most) return size;
  for (const unsigned unit : {256, 128, 32}) {
    const unsigned step = unit >> std::countr_zero(stride_bytes | unit);
    if ((size & (step - 1)) == 0 && (most & (step - 1)) <= most / 3) {
      return even_piece(size, most, step);
    }
  }
  return even_piece(size, most, 1);
}

// Makes the boxes that fit a tile of `cells` elements.
template <class T>
struct BoxMaker {
  const Layout& layout;
  const DenseAxes& dense;
  unsigned cells;
  bool out_aligned;  // on a sector

  // Calls `visit` with each box that has rows of about this length, and the longest runs that fit.
  template <class Visit>
  void make(unsigned row_length, Visit visit) const {
    Box box;
    std::fill_n(box.sides, max_rank, 1);
    grow_rows(box, row_length);
    // In the tile a row can have almost two vectors of padding.
    const unsigned rows = std::min(cells / (box.row_length + 2 * Vector<T>::length - 2), max_rows);
    const unsigned max_volume = rows * box.row_length;

    while (box.outer + 1 < layout.rank && size(box.outer) <= box.room(box.outer, max_volume) &&
           box.period * size(box.outer) <= max_period) {
      box.set_side(box.outer, size(box.outer));
      box.period *= size(box.outer++);
    }
    box.outer_end = box.outer + 1;
    box.periods = size(box.outer);
    grow_rows(box, 0);  // those axes may have lengthened the rows

    if (Box fused = box; fuse(fused, max_volume)) visit(fused);
    grow(box, box.outer, max_volume, box.period);
    grow_rows(box, max_volume);
    if (box.volume / box.run_length() <= max_runs) visit(box);
  }

  bool starts_inside_sectors(const Box& box) const {
    return !out_aligned || (box.run_length() | box.line_length()) % sector_length<T> != 0;
  }

  unsigned size(int a) const { return layout.axes[a].size; }

 private:
  void grow(Box& box, int a, unsigned max_volume, unsigned stride) const {
    if (box.sides[a] == size(a)) return;
    const unsigned room = box.room(a, max_volume);
    if (room <= box.sides[a]) return;
    box.set_side(a, std::max(box.sides[a], aligned_piece(size(a), room, stride * sizeof(T))));
  }

  void grow_rows(Box& box, unsigned max_volume) const {
    box.row_length = 1;
    for (const int a : dense) {
      grow(box, a, max_volume, box.row_length);
      if (box.sides[a] == 1) break;
      box.row_length *= box.sides[a];
      box.row_axes |= 1U << a;
      box.row_outer = a;
      if (box.sides[a] != size(a)) break;
    }
  }

  // Cuts the runs from fused axes, with a halo if they need one. Fails where that gains nothing.
  bool fuse(Box& box, unsigned max_volume) const {
    if (box.in_row(box.outer)) return false;
    while (box.outer > 0 && !box.in_row(box.outer - 1)) {
      box.set_side(--box.outer, 1);
      box.period /= size(box.outer);
      box.periods *= size(box.outer);
    }
    // The ends of a line of 4 KiB cost about 1%, and each fused axis costs instructions.
    while (box.outer_end < layout.rank && !box.in_row(box.outer_end) &&
           box.line_length() < 4096 / sizeof(T)) {
      box.periods *= size(box.outer_end++);
    }

    // Fused axes have no common stride, so the table of a period must hold the whole run.
    const unsigned room = std::min(box.room(box.outer, max_volume), max_period / box.period);
    if (room >= box.periods) return false;
    box.set_side(box.outer, aligned_piece(box.periods, room, box.period * sizeof(T)));
    if (starts_inside_sectors(box)) {
      box.halo = ceil_div(sector_length<T> - 1, box.period);
      if (room <= 2 * box.halo) return false;
      box.set_side(box.outer, even_piece(box.periods, room - box.halo, 1));
    }
    return box.volume / box.run_length() <= max_runs;
  }
};

}  // namespace kstudy::ops::detail::permutation
