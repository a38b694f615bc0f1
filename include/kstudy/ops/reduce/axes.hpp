// A reduction along any axes, by one of two kernels:
//
//   tiles.hpp    All terms of some outputs fit in shared memory, and a block reduces them there.
//   layers.hpp   There are more. A block adds up many small tiles in registers, place by place.
#pragma once

#include <kstudy/ops/reduce/layers.hpp>
#include <kstudy/ops/reduce/tiles.hpp>

namespace kstudy::ops::detail::reduction {

template <class Op, class T>
Status reduce_axes(Reduced<T, Op>* out, const T* in, const Problem& problem, const Scratch& scratch,
                   Stream stream) {
  // Tiles are counted in 31 bits, which is enough for 1 TiB.
  if (problem.bytes() >> 40 != 0) return invalid_value;
  constexpr bool least = std::is_same_v<Op, Min> || std::is_same_v<Op, ArgMin>;
  using Greatest = std::conditional_t<least, std::conditional_t<finds_index<Op>, ArgMax, Max>, Op>;
  const auto mirror = Mirror<T, Greatest>::switched(least);
  if (const auto tiling = tiles::choose_tiling(problem, scratch.compute_units)) {
    return tiles::launch_tiles(out, in, mirror, problem, *tiling, scratch.compute_units, stream);
  }
  return layers::launch_layers(out, in, mirror, problem, scratch, stream);
}

}  // namespace kstudy::ops::detail::reduction
