// A reduction in its simplest form: no axis of side 1, and kept and reduced axes by turns.
#pragma once

#include <kstudy/ops/shape.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace kstudy::ops::detail::reduction {

struct Axis {
  std::size_t side;
  std::size_t stride;  // in the input, in elements
  bool reduced;
};

struct Problem {
  std::array<Axis, max_rank> axes;  // the innermost first
  int rank = 0;
  std::size_t outputs = 1;
  std::size_t terms = 1;  // of each output
  unsigned element_bytes = 0;
  std::uintptr_t address = 0;  // of the input

  std::size_t bytes() const { return outputs * terms * element_bytes; }
};

// Where the problem has no kept axis or no reduced one, it gets an outermost one of side 1.
template <class T>
Problem merge_axes(const T* in, const IntList& shape, const IntList& reduced_axes) {
  Problem problem;
  problem.element_bytes = sizeof(T);
  problem.address = reinterpret_cast<std::uintptr_t>(in);
  const auto add = [&](std::size_t side, bool reduced) {
    if (problem.rank > 0 && problem.axes[problem.rank - 1].reduced == reduced) {
      problem.axes[problem.rank - 1].side *= side;
    } else {
      problem.axes[problem.rank++] = {side, problem.outputs * problem.terms, reduced};
    }
    (reduced ? problem.terms : problem.outputs) *= side;
  };
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1)
      add(shape[axis], std::count(reduced_axes.begin(), reduced_axes.end(), axis));
  }
  if (problem.terms == 1) add(1, true);
  if (problem.outputs == 1) add(1, false);
  return problem;
}

}  // namespace kstudy::ops::detail::reduction
