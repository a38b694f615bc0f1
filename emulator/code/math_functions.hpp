// The functions that __kstudy_math knows, all in double precision.
#pragma once

#include <span>
#include <string_view>

namespace kstudy::emulator {

struct MathFunction {
  std::string_view name;
  double (*call)(double, double);
};

std::span<const MathFunction> math_functions();

}  // namespace kstudy::emulator
