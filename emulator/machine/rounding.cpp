#include "emulator/machine/rounding.hpp"

#include <array>
#include <cfenv>
#include <limits>

namespace kstudy::emulator {
namespace {

struct FormatLimits {
  int fraction_bits;
  int least_exponent;
  double largest;
};

constexpr std::array<FormatLimits, 3> formats{
    {{10, -14, 65504}, {7, -126, 0x1.fep127}, {23, -126, std::numeric_limits<float>::max()}}};
constexpr std::array directions{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

// Volatile keeps the arithmetic between the changes of direction.
double compute(Rounded operation, double first, double b, double c) {
  const volatile double a = first;
  switch (operation) {
    case Rounded::convert:
      return a;
    case Rounded::add:
      return a + b;
    case Rounded::multiply:
      return a * b;
    case Rounded::divide:
      return a / b;
    case Rounded::fma:
      return std::fma(a, b, c);
    case Rounded::sqrt:
      return std::sqrt(a);
    case Rounded::from_signed:
      return static_cast<double>(std::bit_cast<std::int64_t>(double{a}));
    case Rounded::from_unsigned:
      return static_cast<double>(std::bit_cast<std::uint64_t>(double{a}));
  }
  return 0;
}

}  // namespace

double compute_rounded(Rounded operation, Format format, Rounding rounding, double a, double b,
                       double c) {
  // Rounding to nearest twice can go wrong. It cannot if the first cuts, and marks that it did.
  const bool cuts_first = format != Format::f64 && rounding == Rounding::nearest;
  const int direction = directions[static_cast<int>(rounding)];
  std::fesetround(cuts_first ? FE_TOWARDZERO : direction);
  std::feclearexcept(FE_INEXACT);
  volatile double result = compute(operation, a, b, c);
  if (cuts_first && std::fetestexcept(FE_INEXACT) != 0) {
    result = std::bit_cast<double>(std::bit_cast<std::uint64_t>(double{result}) | 1);
  }
  std::fesetround(direction);
  if (format != Format::f64 && std::isfinite(result)) {
    const FormatLimits& limits = formats[static_cast<int>(format)];
    result = keep_bits(result, limits.fraction_bits, limits.least_exponent);
    if (std::fabs(result) > limits.largest) {
      const Rounding outward = result > 0 ? Rounding::up : Rounding::down;
      const bool overflows = rounding == Rounding::nearest || rounding == outward;
      result = std::copysign(overflows ? INFINITY : limits.largest, result);
    }
  }
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace kstudy::emulator
