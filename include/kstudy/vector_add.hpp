// The vector_add study: a[i] += b[i], in place.
#pragma once

#include <kstudy/variant.hpp>

namespace kstudy {

template <class T>
struct VectorAdd {
  T* a;
  const T* b;
  std::size_t count;

  static constexpr const char* dtype = dtype_name<T>;
  static VectorAdd from(const Arguments& arguments) {
    return {arguments.operand<T>(0), arguments.operand<T>(1), arguments.shape[0]};
  }
};

namespace studies {
using vector_add = Problems<VectorAdd<float>, VectorAdd<double>>;
}  // namespace studies

}  // namespace kstudy
