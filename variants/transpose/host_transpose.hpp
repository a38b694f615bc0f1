// Inputs and the reference for a transpose. The streams study uses them too, and permute the
// inputs.
#pragma once

#include <kstudy/study.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace kstudy::host_transpose {

inline const std::vector<std::string> dtypes{"f32",  "f64",  "f16", "bf16", "c64",
                                             "c128", "bool", "u8",  "i8",   "u16",
                                             "i16",  "u32",  "i32", "u64",  "i64"};
inline const std::vector<std::string> kinds{"random", "special", "ramp"};

// Signed zeros, infinities, NaNs with payloads and denormals: bits that arithmetic would change.
template <class Bits>
void fill_special(std::span<Bits> parts, std::uint64_t seed, int mantissa_width) {
  const Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  const Bits mantissa = (Bits{1} << mantissa_width) - 1;
  const Bits exponent = ~(sign | mantissa);
  for_each_piece(parts.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto any = static_cast<Bits>(random_bits(seed, i));
      const Bits zero = any & sign;
      const Bits infinity = zero | exponent;
      const Bits nan = any | exponent | 1;
      const Bits denormal = (any & ~exponent) | 1;
      parts[i] = std::array{zero, infinity, nan, denormal, any}[random_bits(~seed, i) % 5];
    }
  });
}

inline void fill(const Case& c, std::size_t /*operand*/, std::uint64_t seed, Array& matrix) {
  const Dtype& dtype = matrix.dtype();
  const bool is_bf16 = dtype.name == "bf16";
  if (c.values == "special" && (dtype.kind == 'f' || dtype.kind == 'c')) {
    const std::size_t part_size = dtype.kind == 'c' ? dtype.size / 2 : dtype.size;
    if (part_size == 2) fill_special(matrix.as<std::uint16_t>(), seed, is_bf16 ? 7 : 10);
    if (part_size == 4) fill_special(matrix.as<std::uint32_t>(), seed, 23);
    if (part_size == 8) fill_special(matrix.as<std::uint64_t>(), seed, 52);
  } else if (c.values == "ramp") {
    // Starts again where the type would run out of whole numbers.
    const std::size_t period = dtype.size == 1 || is_bf16 ? 127
                               : dtype.size == 2          ? 2047
                                                          : (1 << 24) - 1;
    fill_with(matrix, [=](std::size_t i) { return static_cast<double>(i % period + 1); });
  } else {
    fill_random(matrix, seed);
  }
}

// Goes tile by tile, since a plain double loop misses the cache on every element of a large matrix.
template <std::size_t Size>
void move_elements(std::byte* out, const std::byte* in, std::size_t rows, std::size_t cols) {
  constexpr std::size_t side = 32;
  constexpr std::size_t area = side * side;
  static_assert(piece_size % area == 0, "a piece is a whole number of tiles");
  const std::size_t tiles_down = (rows + side - 1) / side;
  const std::size_t tiles_across = (cols + side - 1) / side;
  for_each_piece(tiles_down * tiles_across * area, [=](std::size_t begin, std::size_t end) {
    for (std::size_t tile = begin / area; tile < end / area; ++tile) {
      const std::size_t top = tile % tiles_down * side;
      const std::size_t left = tile / tiles_down * side;
      const std::size_t bottom = std::min(top + side, rows);
      const std::size_t right = std::min(left + side, cols);
      for (std::size_t col = left; col < right; ++col) {
        for (std::size_t row = top; row < bottom; ++row) {
          std::memcpy(out + (col * rows + row) * Size, in + (row * cols + col) * Size, Size);
        }
      }
    }
  });
}

inline Expected reference(const Case&, std::span<const Array> operands) {
  const Array& in = operands[0];
  const std::size_t rows = in.shape()[0];
  const std::size_t cols = in.shape()[1];
  Array out(in.dtype().name, {cols, rows});
  const std::size_t size = in.dtype().size;
  const auto move = size == 1   ? move_elements<1>
                    : size == 2 ? move_elements<2>
                    : size == 4 ? move_elements<4>
                    : size == 8 ? move_elements<8>
                                : move_elements<16>;
  move(out.bytes().data(), in.bytes().data(), rows, cols);
  return ExactBits{std::move(out)};
}

}  // namespace kstudy::host_transpose
