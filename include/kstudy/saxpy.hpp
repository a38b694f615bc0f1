// The saxpy study: y[i] = a * x[i] + y[i], in place. The multiply and the add may be fused.
#pragma once

#include <kstudy/variant.hpp>

namespace kstudy {

template <class T>
struct Saxpy {
  T a;
  const T* x;
  T* y;
  std::size_t count;

  static constexpr const char* dtype = dtype_name<T>;
  static Saxpy from(const Arguments& arguments) {
    return {*arguments.operand<T>(0), arguments.operand<T>(1), arguments.operand<T>(2),
            arguments.shape[0]};
  }
};

namespace studies {
using saxpy = Problems<Saxpy<float>, Saxpy<double>>;
}  // namespace studies

}  // namespace kstudy
