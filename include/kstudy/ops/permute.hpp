// Reorders a tensor's axes, as NumPy's `ascontiguousarray(in.transpose(axes))` does.
//
//   kstudy::ops::permute(out, in, {8, 3, 224, 224}, {0, 2, 3, 1}, stream);   // NCHW to NHWC
//   kstudy::ops::permute(out, in, shape, strides, axes, stream);             // from a view
//
// Axis k of the output is axis axes[k] of the input, and negative axes count from the end. The
// output is contiguous and row-major, and must not overlap the input.
#pragma once

#include <kstudy/ops/permute/strategy.hpp>

namespace kstudy::ops {

// `strides` count elements, and may be zero or negative. `in` points at the element [0, ..., 0].
template <class T>
Status permute(T* out, const T* in, const IntList& shape, const IntList& strides, IntList axes,
               Stream stream = nullptr) {
  // An element moves as one or more parts that are as large as its alignment allows.
  constexpr std::size_t part_bytes = alignof(T) < 16 ? alignof(T) : 16;
  constexpr std::int64_t parts = sizeof(T) / part_bytes;
  using Part = detail::Bits<part_bytes>;

  const int rank = shape.size();
  const std::int64_t count = detail::element_count(shape);
  if (count < 0 || count > detail::max_elements / parts || strides.too_long() ||
      strides.size() != rank || axes.size() != rank || !detail::resolve_axes(axes, rank) ||
      !detail::is_array(out, count) || !detail::is_array(in, count)) {
    return invalid_value;
  }
  if (count == 0) return success;

  detail::permutation::Layout layout;
  layout.append({parts, 1});
  for (int k = rank - 1; k >= 0; --k) {
    const std::int64_t size = shape[axes[k]], stride = size == 1 ? 0 : strides[axes[k]];
    const std::int64_t longest = detail::max_elements / parts / size;
    if (stride > longest || stride < -longest) return invalid_value;
    layout.append({size, stride * parts});
  }
  Part* const to = reinterpret_cast<Part*>(out);
  const Part* const from = reinterpret_cast<const Part*>(in);
  if (detail::overlap(to, count * parts, from + layout.begin(), layout.end() - layout.begin())) {
    return invalid_value;
  }

  detail::Target gpu{};
  const Status status = detail::find_target(gpu, stream);
  return status != success ? status : detail::permutation::choose_strategy(to, from, layout, gpu);
}

// Without this the axes {0} would be taken for a null stream.
template <class T>
Status permute(T* out, const T* in, const IntList& shape, const IntList& strides,
               std::initializer_list<int> axes) {
  return permute(out, in, shape, strides, IntList(axes), nullptr);
}

// For a contiguous, row-major input.
template <class T>
Status permute(T* out, const T* in, const IntList& shape, const IntList& axes,
               Stream stream = nullptr) {
  std::int64_t stride = detail::element_count(shape);
  IntList strides;
  for (const std::int64_t size : shape) strides.push_back(size > 0 ? stride /= size : 0);
  return permute(out, in, shape, strides, axes, stream);
}

}  // namespace kstudy::ops
