// Picks a permute's kernel from its layout.
#pragma once

#include <kstudy/ops/permute/direct.hpp>
#include <kstudy/ops/permute/matrices.hpp>
#include <kstudy/ops/permute/tiled.hpp>

namespace kstudy::ops::detail::permutation {

template <class T>
bool suits_direct(const Layout& layout, const DenseAxes& dense, const Target& gpu) {
  // Filling tables takes the tiled kernel over 1 us. On an H100, with 132 compute units, it makes
  // up for that from some 150,000 elements on, or ten times as many if sectors stay whole.
  const std::size_t kept =
      layout.rank > 0 && layout.axes[0].stride == 1 ? layout.axes[0].size * sizeof(T) : 1;
  if (layout.count() <= (kept >= 32 ? 10 : 1) * 1024 * gpu.compute_units) return true;
  // A view's rows may be shorter than a sector, or span more vectors than a Row can count.
  if (dense.length < sector_length<T>) return true;
  if ((layout.end() - layout.begin()) / Vector<T>::length >= UINT32_MAX - 2) return true;
  // Where rows stay whole and are aligned or long, going without a tile gains 1 to 4% on an H100.
  // On shorter ones, or with smaller elements, it loses up to half.
  return sizeof(T) >= 8 && (kept % 128 == 0 || kept >= 1024);
}

// T is one of Bits, and the layout is not empty.
template <class T>
Status choose_strategy(T* out, const T* in, const Layout& layout, const Target& gpu) {
  if constexpr (sizeof(T) < 16) {
    using Pair = Bits<2 * sizeof(T)>;
    if (layout.has_pairs() && misalignment(out, 0, 2) == 0 && misalignment(in, 0, 2) == 0) {
      return choose_strategy(reinterpret_cast<Pair*>(out), reinterpret_cast<const Pair*>(in),
                             layout.in_pairs(), gpu);
    }
  }
  if (layout.is_transpose()) {
    const std::size_t rows = layout.axes[0].size, cols = layout.axes[1].size;
    return transposition::choose_strategy(transposition::Matrix<T>{in, out, rows, cols}, gpu);
  }

  if (layout.count() > max_launch_elements) {  // in slices along the output's outermost axis
    Layout inner = layout;
    const auto [size, stride] = layout.axes[--inner.rank];
    const std::int64_t step = std::max<std::int64_t>(max_launch_elements / inner.count(), 1);
    Status status = success;
    for (std::int64_t first = 0; first < size && status == success; first += step) {
      Layout slice = inner;
      slice.append({std::min(step, size - first), stride});
      status = choose_strategy(out + first * inner.count(), in + first * stride, slice, gpu);
    }
    return status;
  }

  if (const auto stack = as_aligned_stack(out, in, layout)) {
    if (const auto launcher = choose_tile<T>(*stack, gpu)) return launcher(out, in, *stack, gpu);
  }
  const DenseAxes dense(layout);
  if (suits_direct<T>(layout, dense, gpu)) return launch_direct(out, in, layout, gpu);
  if constexpr (sizeof(T) == 1) {
    if (const auto matrices = as_matrices(layout, dense)) {
      return transposition::bytes::launch_bytes(out, in, *matrices, gpu);
    }
  }
  return launch_tiled(out, in, layout, dense, gpu);
}

}  // namespace kstudy::ops::detail::permutation
