// What the tiled kernel is told: where each block's box is, and how it lies in shared memory.
#pragma once

#include <kstudy/ops/permute/box.hpp>
#include <kstudy/ops/permute/index_map.hpp>
#include <kstudy/ops/tile.hpp>
#include <kstudy/ops/transpose/tiling.hpp>

namespace kstudy::ops::detail::permutation {

// A count that depends on which piece of a cut axis a block has.
struct Extent {
  unsigned most = 1;   // in a block
  unsigned total = 1;  // along the whole axis
  unsigned step = 0;   // from one block to the next

  __device__ __forceinline__ unsigned in_piece(unsigned piece) const {
    return min(most, total - piece * step);
  }
};

template <class T>
struct Plan {
  // The source spans [begin, begin + count) from `in`, and begins in the vector at `vectors`.
  const T* vectors;
  std::int64_t source_begin, source_count;

  Coordinate row_piece, run_piece;  // of a box, on the two cut axes
  Extent row_length, run_count;     // by row_piece
  Extent run_length, row_count;     // by run_piece
  unsigned halo;                    // in elements
  bool has_ends;                    // whether any run starts inside a sector

  Divisor row_slots, run_slots;  // threads for each row and each run
  Divisor period;
  unsigned period_bytes;  // from one period of a run to the next, in the tile
  Swizzle<T> swizzle;

  // Their offsets:    wide           narrow
  IndexMap boxes;   // in the source  in the output
  IndexMap rows;    // in the source  in the tile
  IndexMap runs;    // in the output  in the tile
  IndexMap in_run;  //                in the tile
};

template <class T>
class Planner {
 public:
  Planner(const BoxMaker<T>& maker, const Box& box, const T* in, const Target& gpu)
      : layout_(maker.layout), dense_(maker.dense), box_(box) {
    out_strides_[0] = 1;
    for (int a = 0; a < layout_.rank; ++a) out_strides_[a + 1] = out_strides_[a] * maker.size(a);

    plan.source_begin = layout_.begin();
    plan.source_count = layout_.end() - plan.source_begin;
    plan.vectors = in + plan.source_begin - misalignment(in, plan.source_begin, length);
    plan.has_ends = maker.starts_inside_sectors(box);
    lay_out_rows(in);
    lay_out_runs();
    order_boxes(gpu);
  }

  Plan<T> plan{};

 private:
  static constexpr unsigned length = Vector<T>::length, sector = sector_length<T>;

  bool fused(int a) const { return a >= box_.outer && a < box_.outer_end; }
  std::int64_t stride(int a) const { return layout_.axes[a].stride; }
  unsigned side(int a) const { return box_.sides[a]; }
  unsigned size(int a) const {
    return a == box_.outer ? box_.periods : fused(a) ? 1 : layout_.axes[a].size;
  }

  Extent extent(unsigned inner, int a, unsigned halo = 0) const {
    return {inner * (side(a) + halo), inner * size(a), inner * side(a)};
  }

  // Each stride in the tile differs from the source's by whole vectors, so that an aligned vector
  // of the source lands on an aligned slot, as in transpose/gather.hpp. Two rows never share a
  // slot.
  void lay_out_rows(const T* in) {
    const int cut = box_.row_outer;
    plan.row_length = extent(box_.row_length / side(cut), cut);
    std::int64_t starts = misalignment(in, 0, length);
    if (side(cut) != size(cut)) starts |= box_.row_length;
    for (int a = 0; a < layout_.rank; ++a) {
      cells_[a] = stride(a);  // which holds for a row's own axes
      if (!box_.in_row(a)) starts |= stride(a);
    }
    const unsigned max_lead = starts % length == 0 ? 0 : length - 1;
    plan.row_slots = Divisor(ceil_div(box_.row_length + max_lead, length));

    // The box's other axes are all part of a run. The outer ones are laid out at their full size,
    // and each block takes a range of those rows.
    unsigned spanned = box_.row_length, rows = 1;
    for (int a = 0; a < box_.outer_end; ++a) {
      if (box_.in_row(a)) continue;
      const unsigned least = spanned + max_lead;
      cells_[a] = least + ((stride(a) - least) & (length - 1));
      spanned += (layout_.axes[a].size - 1) * cells_[a];
      plan.rows.append(layout_.axes[a].size, stride(a), cells_[a]);
      if (a < box_.outer) rows *= side(a);
    }
    plan.row_count =
        box_.in_row(box_.outer) ? Extent{rows, rows} : extent(rows, box_.outer, box_.halo);
  }

  void lay_out_runs() {
    plan.run_length = extent(box_.period, box_.outer);
    plan.halo = box_.halo * box_.period;
    const unsigned sectors = (box_.run_length() + std::min(plan.halo, sector - 1)) / sector;
    plan.run_slots = Divisor(2 * std::max(sectors, 1U));

    for (int a = 0; a < box_.outer_end; ++a) plan.in_run.append(layout_.axes[a].size, 0, cells_[a]);
    const bool repeats = box_.outer_end == box_.outer + 1;
    plan.period = Divisor(repeats ? box_.period : box_.run_length() + plan.halo);
    plan.period_bytes = cells_[box_.outer] * sizeof(T);

    // The box's other axes are all part of a row, and the cut one comes last.
    for (const int a : dense_) {
      if (!box_.in_row(a) || a < box_.outer_end) continue;
      plan.runs.append(side(a), out_strides_[a], cells_[a]);
      plan.run_count = extent(plan.run_count.most, a);
      if (a != box_.row_outer) plan.run_count.step = 0;
    }
  }

  // Blocks start in the order of their numbers, and following the output is best. But a box shares
  // cache lines with the next along its rows, which must start while the cache has them. So after a
  // column of the size in transpose/tiling.hpp come the source's axes, until they span 1 KiB. On an
  // H100 that took the tenth percentile of random permutes from 75% of a copy to 80%.
  void order_boxes(const Target& gpu) {
    unsigned taken = 0;
    const auto pieces = [&](int a) { return ceil_div(size(a), side(a)); };
    const auto take = [&](int a) {
      if (side(a) == size(a) || (taken >> a & 1) != 0) return;
      taken |= 1U << a;
      if (a == box_.row_outer) plan.row_piece = {plan.boxes.count(), pieces(a)};
      if (a == box_.outer) plan.run_piece = {plan.boxes.count(), pieces(a)};
      const bool in_plan_rows = a == box_.outer && !box_.in_row(a);
      plan.boxes.append(pieces(a), in_plan_rows ? 0 : side(a) * stride(a),
                        side(a) * out_strides_[a]);
    };
    const std::size_t column =
        transposition::column_bytes_per_unit * gpu.compute_units / sizeof(T) / box_.volume;
    for (int a = 0; a < layout_.rank && plan.boxes.count() * pieces(a) <= column; ++a) take(a);
    for (const int a : dense_) {
      if (stride(a) * sizeof(T) < 1024) take(fused(a) ? box_.outer : a);
    }
    for (int a = 0; a < layout_.rank; ++a) take(a);
  }

  const Layout& layout_;
  const DenseAxes& dense_;
  const Box& box_;
  unsigned out_strides_[max_rank + 1];
  unsigned cells_[max_rank];  // strides in the tile
};

}  // namespace kstudy::ops::detail::permutation
