// Registers torch.ops.kstudy.contiguous and torch.ops.kstudy.reduce, on the current stream.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <algorithm>
#include <string>
#include <vector>

#include "kernels.hpp"

namespace {

Integers as_span(at::IntArrayRef integers) { return {integers.data(), integers.size()}; }

at::Tensor make_contiguous(const at::Tensor& in) {
  TORCH_CHECK(in.is_cuda(), "kstudy needs a CUDA tensor");
  const c10::cuda::CUDAGuard on_its_device(in.device());
  at::Tensor out = at::empty(in.sizes(), in.options());
  const cudaError_t status =
      copy_view(out.data_ptr(), in.data_ptr(), as_span(in.sizes()), as_span(in.strides()),
                in.element_size(), c10::cuda::getCurrentCUDAStream());
  TORCH_CHECK(status == cudaSuccess, "kstudy cannot copy a tensor of ", in.dim(),
              " dimensions: ", cudaGetErrorString(status));
  return out;
}

Float float_type(at::ScalarType type) {
  if (type == at::kHalf) return Float::f16;
  if (type == at::kBFloat16) return Float::bf16;
  if (type == at::kFloat) return Float::f32;
  TORCH_CHECK(type == at::kDouble, "this example reduces only floats, not ", type);
  return Float::f64;
}

at::Tensor reduce_dims(const std::string& op, const at::Tensor& in, at::IntArrayRef dims) {
  TORCH_CHECK(in.is_cuda() && in.is_contiguous(), "kstudy needs a contiguous CUDA tensor");
  const c10::cuda::CUDAGuard on_its_device(in.device());
  const Float type = float_type(in.scalar_type());

  std::vector<std::int64_t> kept;
  for (std::int64_t dim = 0; dim < in.dim(); ++dim) {
    const auto is_this = [&](std::int64_t named) {
      return named == dim || named == dim - in.dim();
    };
    if (std::none_of(dims.begin(), dims.end(), is_this)) kept.push_back(in.size(dim));
  }
  at::ScalarType result = in.scalar_type();
  if (op == "sum" && type != Float::f64) result = at::kFloat;
  if (op.starts_with("arg")) result = at::kLong;
  at::Tensor out = at::empty(kept, in.options().dtype(result));

  const cudaError_t status =
      reduce_floats(op, type, out.data_ptr(), in.data_ptr(), as_span(in.sizes()), as_span(dims),
                    c10::cuda::getCurrentCUDAStream());
  TORCH_CHECK(status == cudaSuccess, "kstudy cannot take the ", op, " of ", in.sizes(), " along ",
              dims, ": ", cudaGetErrorString(status));
  return out;
}

}  // namespace

TORCH_LIBRARY(kstudy, library) {
  library.def("contiguous", make_contiguous);
  library.def("reduce", reduce_dims);
}
