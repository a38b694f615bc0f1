#include <kstudy/ops/permute.hpp>

#include "kernels.hpp"

// An element is one more axis, of bytes. The library joins those again, so this serves every type.
cudaError_t copy_view(void* out, const void* in, Integers shape, Integers strides,
                      std::int64_t element_bytes, cudaStream_t stream) {
  kstudy::ops::IntList sides(shape), byte_strides, same_order;
  sides.push_back(element_bytes);
  for (const std::int64_t stride : strides) byte_strides.push_back(stride * element_bytes);
  byte_strides.push_back(1);
  for (int axis = 0; axis < sides.size(); ++axis) same_order.push_back(axis);
  return kstudy::ops::permute(static_cast<char*>(out), static_cast<const char*>(in), sides,
                              byte_strides, same_order, stream);
}
