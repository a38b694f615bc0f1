// Reductions of a whole array, or along any of its axes, with NumPy's results.
//
//   kstudy::ops::Workspace workspace;
//   kstudy::ops::reduce(kstudy::Sum{}, out, in, count, workspace, stream);
//   kstudy::ops::reduce(kstudy::Max{}, out, in, {512, 64, 56, 56}, {0, 2, 3}, workspace, stream);
//   kstudy::ops::reduce(kstudy::ArgMax{}, indices, in, {1024, 50257}, {-1}, workspace, stream);
//
// `out` points to kstudy::Reduced<T, Op>: float for a sum of 16-bit floats, std::int64_t for a sum
// of integers and for an index, otherwise T. A float sum has the same bits on every run.
#pragma once

#include <kstudy/operations.hpp>
#include <kstudy/ops/reduce/axes.hpp>
#include <kstudy/ops/reduce/flat.hpp>
#include <kstudy/ops/shape.hpp>
#include <kstudy/ops/workspace.hpp>

namespace kstudy::ops {

// Reduces a row-major array along `axes`. `out` is row-major too, with those axes dropped. ArgMin
// and ArgMax take one axis. Only a sum can be taken of no elements.
template <class Op, class T>
Status reduce(Op, Reduced<T, Op>* out, const T* in, const IntList& shape, IntList axes,
              Workspace& workspace, Stream stream = nullptr) {
  using namespace detail;
  const std::int64_t count = element_count(shape);
  if (count < 0 || !resolve_axes(axes, shape.size())) return invalid_value;
  if (finds_index<Op> && axes.size() != 1) return invalid_value;
  const reduction::Problem problem = reduction::merge_axes(in, shape, axes);
  if (problem.terms == 0 && !std::is_same_v<Op, Sum>) return invalid_value;
  if (!is_array(in, count) || !is_array(out, problem.outputs)) return invalid_value;

  if (problem.outputs == 0) return success;
  if (problem.terms == 0) return fill_bytes(out, 0, problem.outputs * sizeof(*out), stream);
  if (const Status status = workspace.reserve(); status != success) return status;
  if constexpr (!finds_index<Op>) {
    if (problem.outputs == 1) {
      return reduction::reduce_flat<Op>(out, in, count, workspace.scratch(), stream);
    }
  }
  return reduction::reduce_axes<Op>(out, in, problem, workspace.scratch(), stream);
}

// Reduces in[0, count) to *out.
template <class Op, class T>
Status reduce(Op op, Reduced<T, Op>* out, const T* in, std::size_t count, Workspace& workspace,
              Stream stream = nullptr) {
  using namespace detail;
  if constexpr (finds_index<Op>) {
    return reduce(op, out, in, {count}, {0}, workspace, stream);
  } else {
    if (count > max_elements || (count == 0 && !std::is_same_v<Op, Sum>)) return invalid_value;
    if (!is_array(in, count) || !is_array(out, 1)) return invalid_value;
    if (const Status status = workspace.reserve(); status != success) return status;
    return reduction::reduce_flat<Op>(out, in, count, workspace.scratch(), stream);
  }
}

}  // namespace kstudy::ops
