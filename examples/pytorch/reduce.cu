#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <kstudy/ops/reduce.hpp>

#include <map>
#include <mutex>

#include "kernels.hpp"

cudaError_t reduce_floats(std::string_view op, Float type, void* out, const void* in,
                          Integers shape, Integers dims, cudaStream_t stream) {
  // One workspace for each stream of each device. They are never freed: at exit CUDA may be gone.
  static auto& workspaces = *new std::map<std::pair<int, cudaStream_t>, kstudy::ops::Workspace>;
  static std::mutex mutex;
  int device = 0;
  if (const cudaError_t status = cudaGetDevice(&device); status != cudaSuccess) return status;
  const std::lock_guard lock(mutex);
  kstudy::ops::Workspace& workspace = workspaces[{device, stream}];

  const auto with = [&]<class Op, class T>(Op, const T* elements) {
    return kstudy::ops::reduce(Op{}, static_cast<kstudy::Reduced<T, Op>*>(out), elements, shape,
                               dims, workspace, stream);
  };
  const auto by_type = [&](auto operation) {
    if (type == Float::f16) return with(operation, static_cast<const __half*>(in));
    if (type == Float::bf16) return with(operation, static_cast<const __nv_bfloat16*>(in));
    if (type == Float::f32) return with(operation, static_cast<const float*>(in));
    return with(operation, static_cast<const double*>(in));
  };
  if (op == "sum") return by_type(kstudy::Sum{});
  if (op == "min") return by_type(kstudy::Min{});
  if (op == "max") return by_type(kstudy::Max{});
  if (op == "argmin") return by_type(kstudy::ArgMin{});
  if (op == "argmax") return by_type(kstudy::ArgMax{});
  return cudaErrorInvalidValue;
}
