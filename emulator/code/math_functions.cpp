#include "emulator/code/math_functions.hpp"

#include <array>
#include <cmath>

namespace kstudy::emulator {
namespace {

// The C library has no inverses of these. Both functions are monotonic, so halving finds them.
double solve(double (*function)(double), double value, double low, double high) {
  while (true) {
    const double middle = (low + high) / 2;
    if (middle == low || middle == high) return high;
    (function(middle) < value ? low : high) = middle;
  }
}

double inverse_erfc(double x, double) {
  if (!(x > 0 && x < 2)) return x == 0 ? INFINITY : x == 2 ? -INFINITY : NAN;
  return x == 1 ? 0 : solve(std::erfc, x, 28, -6);
}

double inverse_erf(double x, double) {
  if (x == 0) return x;
  const double size = std::fabs(x);
  return std::copysign(size < 0.5 ? solve(std::erf, size, 0, 1) : inverse_erfc(1 - size, 0), x);
}

// clang-format off
#define KSTUDY_UNARY(name) {#name, [](double a, double) { return ::name(a); }}
#define KSTUDY_BINARY(name) {#name, [](double a, double b) { return ::name(a, b); }}
constexpr auto functions = std::to_array<MathFunction>({
    KSTUDY_UNARY(sin), KSTUDY_UNARY(cos), KSTUDY_UNARY(tan),
    KSTUDY_UNARY(asin), KSTUDY_UNARY(acos), KSTUDY_UNARY(atan), KSTUDY_BINARY(atan2),
    KSTUDY_UNARY(sinh), KSTUDY_UNARY(cosh), KSTUDY_UNARY(tanh),
    KSTUDY_UNARY(asinh), KSTUDY_UNARY(acosh), KSTUDY_UNARY(atanh),
    KSTUDY_UNARY(exp), KSTUDY_UNARY(exp2), KSTUDY_UNARY(exp10), KSTUDY_UNARY(expm1),
    KSTUDY_UNARY(log), KSTUDY_UNARY(log2), KSTUDY_UNARY(log10), KSTUDY_UNARY(log1p),
    KSTUDY_UNARY(logb), KSTUDY_BINARY(pow), KSTUDY_UNARY(cbrt), KSTUDY_BINARY(hypot),
    KSTUDY_UNARY(erf), KSTUDY_UNARY(erfc), {"erfinv", inverse_erf}, {"erfcinv", inverse_erfc},
    KSTUDY_UNARY(tgamma), KSTUDY_UNARY(lgamma), KSTUDY_BINARY(fmod), KSTUDY_BINARY(remainder),
    KSTUDY_UNARY(floor), KSTUDY_UNARY(ceil), KSTUDY_UNARY(trunc), KSTUDY_UNARY(round),
    KSTUDY_UNARY(rint), KSTUDY_BINARY(nextafter), KSTUDY_BINARY(ldexp),
    {"nextafterf", [](double a, double b) -> double { return ::nextafterf(a, b); }},
    KSTUDY_UNARY(j0), KSTUDY_UNARY(j1), KSTUDY_BINARY(jn),
    KSTUDY_UNARY(y0), KSTUDY_UNARY(y1), KSTUDY_BINARY(yn),
});
// clang-format on

}  // namespace

std::span<const MathFunction> math_functions() { return functions; }

}  // namespace kstudy::emulator
