// What a launch of the starter study is given: sum = a + b and product = a * b, element by element.
#pragma once

#include <kstudy/variant.hpp>

struct Problem {
  const float* a;
  const float* b;
  float* sum;
  float* product;
  std::size_t count;

  static constexpr const char* dtype = kstudy::dtype_name<float>;
  static Problem from(const kstudy::Arguments& given) {
    return {given.input<float>("a"), given.input<float>("b"), given.output<float>("sum"),
            given.output<float>("product"), given.shape[0]};
  }
};

// KSTUDY_VARIANT looks the study's problems up under its name.
namespace kstudy::studies {
using starter = Problems<::Problem>;
}  // namespace kstudy::studies
