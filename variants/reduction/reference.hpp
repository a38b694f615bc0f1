// The reduction study's rule for "right". It shares no code with the kernels' operators.
#pragma once

#include <kstudy/study.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace kstudy::reduction_reference {

// `reduce_piece` of each piece of `values`, in order.
template <class T, class ReducePiece>
auto by_piece(std::span<const T> values, ReducePiece reduce_piece) {
  std::vector<decltype(reduce_piece(values))> results((values.size() + piece_size - 1) /
                                                      piece_size);
  for_each_piece(values.size(), [&](std::size_t begin, std::size_t end) {
    if (begin < end) results[begin / piece_size] = reduce_piece(values.subspan(begin, end - begin));
  });
  return results;
}

template <class T>
Expected exactly(std::string_view dtype, T value) {
  Array out(dtype, {});
  out.as<T>()[0] = value;
  return ExactBits{std::move(out)};
}

template <class T>
Expected of_integers(const Case& c, std::span<const T> values) {
  if (c.op == "sum") {
    const auto wrapping_sum = [](const auto& terms) {
      std::uint64_t sum = 0;
      for (const auto term : terms) sum += static_cast<std::uint64_t>(term);
      return sum;
    };
    return exactly("i64", wrapping_sum(by_piece(values, wrapping_sum)));
  }
  const auto extreme = [&](const auto& some) {
    return c.op == "min" ? std::ranges::min(some) : std::ranges::max(some);
  };
  return exactly<T>(c.dtype, extreme(by_piece(values, extreme)));
}

// How far a sum of `count` terms may be off, in units of rounding error times sum|x|. A tree is off
// by at most its depth. The errors of a long chain partly cancel, and grow as its square root. The
// cap keeps the bound under 0.03% of sum|x| in f32, however many terms there are.
inline double sum_error_factor(std::size_t count) {
  return 32 + std::min(std::sqrt(static_cast<double>(count)), 4096.0);
}

// `Sum` is the type that variants add in, and `Wide` a more precise one.
template <class Sum, class Wide, class T, class Number>
Expected float_sum(const Case& c, std::span<const T> values, Number number) {
  struct Totals {
    Wide sum = 0;
    Wide magnitude = 0;
  };
  const auto add_piece = [&](std::span<const T> piece) {
    Totals totals;
    for (const T value : piece) {
      totals.sum += number(value);
      totals.magnitude += std::abs(number(value));
    }
    return totals;
  };
  Totals all;
  for (const Totals& piece : by_piece(values, add_piece)) {
    all.sum += piece.sum;
    all.magnitude += piece.magnitude;
  }

  const auto rounded = static_cast<Sum>(all.sum);
  if (!std::isfinite(rounded)) return WithinBounds{{rounded}, {0}};

  const Wide unit = std::numeric_limits<Sum>::epsilon() / 2;
  const auto is_whole = [&](T value) { return number(value) == std::trunc(number(value)); };
  const bool exact = c.values == "exact" ||
                     (c.values == "ones" && std::has_single_bit(values.size())) ||
                     (all.magnitude * unit <= 1 && std::ranges::all_of(values, is_whole));
  const Wide bound = exact ? 0 : sum_error_factor(values.size()) * unit * all.magnitude;
  return WithinBounds{{static_cast<double>(all.sum)}, {static_cast<double>(bound)}};
}

// Compared as a number, not as bits: any NaN will do, and either zero where both are present.
template <class T, class Number>
Expected float_extreme(const Case& c, std::span<const T> values, Number number) {
  const double sign = c.op == "min" ? -1 : 1;
  const auto extreme = [sign](const auto& some, auto as_number) {
    double greatest = -std::numeric_limits<double>::infinity();
    for (const auto value : some) {
      if (std::isnan(as_number(value))) return std::numeric_limits<double>::quiet_NaN();
      greatest = std::max(greatest, sign * as_number(value));
    }
    return sign * greatest;
  };
  const auto pieces = by_piece(values, [&](auto piece) { return extreme(piece, number); });
  return WithinBounds{{extreme(pieces, std::identity{})}, {0}};
}

template <class Sum, class Wide, class T, class Number = std::identity>
Expected of_floats(const Case& c, std::span<const T> values, Number number = {}) {
  return c.op == "sum" ? float_sum<Sum, Wide>(c, values, number) : float_extreme(c, values, number);
}

// The value of every f16 or bf16, by its bits: a look-up is far quicker than a conversion.
inline const std::vector<float>& values_by_bits(std::string_view dtype) {
  const auto tabulate = [](std::string_view name) {
    Array all(name, {1 << 16});
    const auto bits = all.as<std::uint16_t>();
    std::iota(bits.begin(), bits.end(), 0);
    std::vector<float> values(all.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(all.get(i));
    return values;
  };
  static const std::vector<float> halves = tabulate("f16");
  static const std::vector<float> bfloats = tabulate("bf16");
  return dtype == "f16" ? halves : bfloats;
}

inline Expected reference(const Case& c, std::span<const Array> operands) {
  const Array& in = operands[0];
  if (c.dtype == "i32") return of_integers(c, in.as<std::int32_t>());
  if (c.dtype == "i64") return of_integers(c, in.as<std::int64_t>());
  if (c.dtype == "f32") return of_floats<float, double>(c, in.as<float>());
  if (c.dtype == "f64") return of_floats<double, long double>(c, in.as<double>());
  const std::vector<float>& numbers = values_by_bits(c.dtype);
  return of_floats<float, double>(c, in.as<std::uint16_t>(),
                                  [&](std::uint16_t bits) { return numbers[bits]; });
}

}  // namespace kstudy::reduction_reference
