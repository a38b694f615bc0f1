// Transposes a row-major matrix: out[c][r] = in[r][c]. The two must not overlap.
//
//   kstudy::ops::transpose(out, in, rows, cols, stream);
#pragma once

#include <kstudy/ops/permute.hpp>
#include <kstudy/ops/transpose/strategy.hpp>

namespace kstudy::ops {

template <class T>
Status transpose(T* out, const T* in, std::size_t rows, std::size_t cols, Stream stream = nullptr) {
  using Bits = detail::Bits<sizeof(T)>;
  if constexpr (sizeof(T) != sizeof(Bits) || alignof(T) != sizeof(Bits)) {
    return permute(out, in, {rows, cols}, {1, 0}, stream);  // it moves such elements in parts
  } else {
    const std::int64_t count = detail::element_count({rows, cols});
    if (count < 0 || !detail::is_array(out, count) || !detail::is_array(in, count) ||
        detail::overlap(out, count, in, count)) {
      return invalid_value;
    }
    detail::Target gpu{};
    if (const Status status = detail::find_target(gpu, stream); status != success) return status;
    return detail::transposition::choose_strategy<Bits>(
        {reinterpret_cast<const Bits*>(in), reinterpret_cast<Bits*>(out), rows, cols}, gpu);
  }
}

}  // namespace kstudy::ops
