// A permute, reduced to what matters for memory: the output's axes, and the source's stride on
// each.
#pragma once

#include <kstudy/ops/shape.hpp>

#include <algorithm>
#include <cstdint>

namespace kstudy::ops::detail::permutation {

struct Axis {
  std::int64_t size;
  std::int64_t stride;  // in the source, in elements
};

// Axis 0 is the output's innermost. No axis has size 1, and no two neighbours could be one.
struct Layout {
  Axis axes[max_rank + 1];  // one more for the parts of an element
  int rank = 0;

  // Adds an axis outside the others.
  void append(Axis axis) {
    if (axis.size == 1) return;
    if (rank > 0 && axis.stride == axes[rank - 1].size * axes[rank - 1].stride) {
      axes[rank - 1].size *= axis.size;
    } else {
      axes[rank++] = axis;
    }
  }

  std::int64_t out_stride(int axis) const {
    std::int64_t product = 1;
    for (int a = 0; a < axis; ++a) product *= axes[a].size;
    return product;
  }

  std::int64_t count() const { return out_stride(rank); }

  // The source's elements lie at offsets in [begin(), end()).
  std::int64_t begin() const { return reach(true); }
  std::int64_t end() const { return reach(false) + 1; }

  bool is_transpose() const {
    return rank == 2 && axes[1].stride == 1 && axes[0].stride == axes[1].size;
  }

  // Whether neighbours in the output come in pairs that are also aligned pairs in the source.
  bool has_pairs() const {
    for (int a = 1; a < rank; ++a) {
      if (axes[a].stride % 2 != 0) return false;
    }
    return rank > 0 && axes[0].stride == 1 && axes[0].size % 2 == 0;
  }

  // The same permute, of elements twice the size.
  Layout in_pairs() const {
    Layout paired;
    paired.append({axes[0].size / 2, 1});
    for (int a = 1; a < rank; ++a) paired.append({axes[a].size, axes[a].stride / 2});
    return paired;
  }

 private:
  std::int64_t reach(bool backwards) const {
    std::int64_t offset = 0;
    for (int a = 0; a < rank; ++a) {
      if ((axes[a].stride < 0) == backwards) offset += (axes[a].size - 1) * axes[a].stride;
    }
    return offset;
  }
};

// The axes along which the source is contiguous, innermost first: all, unless it is a view.
struct DenseAxes {
  int axes[max_rank + 1];
  int count = 0;
  std::int64_t length = 1;

  explicit DenseAxes(const Layout& layout) {
    const Axis* const last = layout.axes + layout.rank;
    const auto follows = [&](Axis axis) { return axis.stride == length; };
    for (const Axis* next; (next = std::find_if(layout.axes, last, follows)) != last;) {
      axes[count++] = next - layout.axes;
      length *= next->size;
    }
  }
  const int* begin() const { return axes; }
  const int* end() const { return axes + count; }
};

}  // namespace kstudy::ops::detail::permutation
