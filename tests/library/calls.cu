// Names neither runtime, so that nvcc and hipcc both compile it. main.cu makes some of the same
// calls, which must not clash with these.
#include <kstudy/ops.hpp>

namespace ops = kstudy::ops;

// Each row's sum, by way of the transpose.
ops::Status sum_rows(double* sums, double* transposed, const double* matrix, int rows,
                     std::size_t cols, ops::Workspace& workspace, ops::Stream stream) {
  const ops::Status status = ops::permute(transposed, matrix, {rows, cols}, {-1, 0}, stream);
  if (status != ops::success) return status;
  return ops::reduce(kstudy::Sum{}, sums, transposed, {cols, rows}, {0}, workspace, stream);
}
