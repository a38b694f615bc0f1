// The axis_reduction study: NumPy's sum, min, max, argmin or argmax of a row-major array along some
// of its axes. `out` is row-major too, with those axes dropped.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/variant.hpp>

#include <algorithm>

namespace kstudy {

// The kept axes of an array, or the reduced ones. A kernel can take it as an argument.
struct AxisSet {
  static constexpr int max_axes = 16;  // of 32, once neighbours are merged

  std::size_t count = 1;  // of places along these axes
  int rank = 0;
  std::size_t sides[max_axes]{};  // the innermost first
  std::size_t strides[max_axes]{};

  // How many elements into the array place number `index` lies.
  __host__ __device__ std::size_t offset(std::size_t index) const {
    std::size_t sum = 0;
    for (int i = 0; i + 1 < rank; ++i) {
      sum += index % sides[i] * strides[i];
      index /= sides[i];
    }
    return rank == 0 ? 0 : sum + index * strides[rank - 1];
  }
};

// out[i] is the reduction, over j, of in[kept().offset(i) + reduced().offset(j)].
template <class T, class Op>
struct AxisReduction {
  const T* in;
  Reduced<T, Op>* out;
  const std::uint64_t* shape;  // in host memory
  std::size_t rank;
  const std::int64_t* axes;  // those that are reduced, rising from 0; in host memory too
  std::size_t axis_count;

  AxisSet kept() const { return axis_set(false); }
  AxisSet reduced() const { return axis_set(true); }

  static constexpr const char* dtype = dtype_name<T>;
  static constexpr const char* op = Op::name;
  static AxisReduction from(const Arguments& a) {
    const ParamValue axes = a.param("axes");
    return {a.operand<T>(0), a.operand<Reduced<T, Op>>(1), a.shape, a.rank, axes.integers,
            axes.count};
  }

  // Leaves out sides of 1, and merges neighbours.
  AxisSet axis_set(bool reduced) const {
    AxisSet set;
    bool merges = false;
    std::size_t stride = 1;
    for (int axis = rank - 1; axis >= 0; stride *= shape[axis--]) {
      if (shape[axis] == 1) continue;
      const bool mine = std::binary_search(axes, axes + axis_count, axis) == reduced;
      if (mine && !merges) {
        set.sides[set.rank] = 1;
        set.strides[set.rank++] = stride;
      }
      if (mine) set.sides[set.rank - 1] *= shape[axis];
      if (mine) set.count *= shape[axis];
      merges = mine;
    }
    return set;
  }
};

namespace studies {
template <class... T>
using AxisReductions =
    Problems<AxisReduction<T, Sum>..., AxisReduction<T, Min>..., AxisReduction<T, Max>...,
             AxisReduction<T, ArgMin>..., AxisReduction<T, ArgMax>...>;

using axis_reduction = AxisReductions<std::int32_t, std::int64_t, __half, bfloat16, float, double>;
}  // namespace studies

}  // namespace kstudy
