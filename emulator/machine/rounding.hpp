// The 16-bit float formats, and arithmetic in each direction of rounding.
#pragma once

#include <emulator/primitive_codes.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace kstudy::emulator {

// Rounds, in the current direction, to `fraction_bits`, with denormals below 2^least_exponent. The
// sum with a large power of two pushes the unwanted bits out. Overflow is left to the caller.
inline double keep_bits(double x, std::int64_t fraction_bits, std::int64_t least_exponent) {
  const auto exponent = static_cast<std::int64_t>(std::bit_cast<std::uint64_t>(x) >> 52 & 2047);
  const std::int64_t scale =
      std::min<std::int64_t>(std::max(exponent, 1023 + least_exponent), 1200);
  const double large = std::copysign(std::bit_cast<double>((scale + 52 - fraction_bits) << 52), x);
  return std::copysign((x + large) - large, x);
}

inline double half_to_double(std::uint64_t bits) {
  const std::uint64_t size = (bits & 0x7fff) << 42;
  const double value = (bits & 0x7c00) == 0x7c00
                           ? std::bit_cast<double>(size | std::uint64_t{0x7ff} << 52)
                           : std::bit_cast<double>(size) * 0x1p1008;
  return (bits & 0x8000) != 0 ? -value : value;
}

inline std::uint64_t double_to_half(double x) {
  const double size = std::fabs(keep_bits(x, 10, -14));
  const std::uint64_t bits =
      size > 65504 ? 0x7c00 : std::bit_cast<std::uint64_t>(size * 0x1p-1008) >> 42;
  return std::isnan(x) ? 0x7fff : bits | (std::bit_cast<std::uint64_t>(x) >> 48 & 0x8000);
}

inline double bfloat_to_double(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
}

inline std::uint64_t double_to_bfloat(double x) {
  const auto rounded = static_cast<float>(keep_bits(x, 7, -126));
  return std::isnan(x) ? 0x7fff : std::bit_cast<std::uint32_t>(rounded) >> 16;
}

// __kstudy_rounded.
double compute_rounded(Rounded operation, Format format, Rounding rounding, double a, double b,
                       double c);

}  // namespace kstudy::emulator
