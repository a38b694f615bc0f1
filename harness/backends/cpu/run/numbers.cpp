// Arithmetic that kernels call, kept here so that it is compiled with optimisation and no hooks.
#include <hip/detail/entry_points.h>

#include <bit>
#include <cmath>

namespace kstudy::emulator {

float half_to_float(std::uint16_t bits) {
  const std::uint32_t sign = (bits & 0x8000U) << 16;
  const std::uint32_t shifted = (bits & 0x7fffU) << 13;
  if ((bits & 0x7c00) == 0x7c00) return std::bit_cast<float>(sign | 0x7f800000 | shifted);
  // The two formats' exponent biases differ by 112; multiplying also normalises a denormal.
  return std::bit_cast<float>(sign | shifted) * 0x1p112F;
}

std::uint16_t half_from_double(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (std::isnan(value)) return sign | 0x7e00;
  if (magnitude >= 65520) return sign | 0x7c00;
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // Rounds ties to even. The leading bit, and any carry, add to the exponent field.
  const auto significand = static_cast<unsigned>(std::rint(std::ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + significand);
}

long long ticks() {
  static long long now = 0;
  return now += 1000;
}

}  // namespace kstudy::emulator
