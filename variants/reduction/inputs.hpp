// The kinds of input that the reduction study generates, each aimed at one kind of mistake.
#pragma once

#include <kstudy/study.hpp>

#include <cmath>
#include <limits>

namespace kstudy::reduction_inputs {

inline const std::vector<std::string> kinds{
    "random",      "exact",    "ones",      "ramp",       "positive", "negative", "winner_first",
    "winner_last", "infinite", "nan_first", "nan_middle", "nan_last", "denormal"};

inline bool needs_floats(const std::string& kind) {
  return kind == "infinite" || kind == "denormal" || kind.starts_with("nan_");
}

// Non-zero integers of both signs. Their partial sums stay small, so floats add them exactly in any
// order, and one element dropped or doubled changes the result at any count.
inline double small_integer(std::uint64_t seed, std::size_t i) {
  const int drawn = static_cast<int>(random_bits(seed, i) % 8);
  return drawn < 4 ? drawn - 4 : drawn - 3;
}

// Shows an identity of 0, and in the 64-bit types an identity that was meant for 32 bits.
inline void fill_one_sign(Array& in, std::uint64_t seed, double sign) {
  const std::string_view dtype = in.dtype().name;
  const double scale = sign * (dtype == "f64" ? 1e40 : dtype == "i64" ? 0x1p32 : 1);
  fill_with(in, [=](std::size_t i) { return scale * random_between(seed, i, 1, 1000); });
}

inline void fill(const Case& c, std::size_t /*operand*/, std::uint64_t seed, Array& in) {
  if (in.size() == 0) return;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string& kind = c.values;
  const std::size_t last = in.size() - 1;
  const std::size_t anywhere = random_bits(~seed, 0) % in.size();
  const double winning_sign = c.op == "min" ? -1 : 1;
  const double winner = winning_sign * std::floor(random_between(~seed, 1, 100, 1000));

  if (kind == "ones") {
    fill_with(in, [](std::size_t) { return 1.0; });
  } else if (kind == "ramp") {
    const std::size_t period = c.dtype == "f16" ? 2048 : std::size_t{1} << 24;
    fill_with(in, [=](std::size_t i) { return static_cast<double>(i % period + 1); });
  } else if (kind == "exact" || kind.starts_with("winner_")) {
    fill_with(in, [=](std::size_t i) { return small_integer(seed, i); });
    if (kind != "exact") in.set(kind == "winner_first" ? 0 : last, winner);
  } else if (kind == "positive" || kind == "negative") {
    fill_one_sign(in, seed, kind == "positive" ? 1 : -1);
  } else if (kind == "denormal") {
    const double least = c.dtype == "f16" ? 0x1p-24 : c.dtype == "f32" ? 0x1p-149 : 0x1p-1074;
    fill_with(in, [=](std::size_t i) { return least * random_between(seed, i, -250, 750); });
  } else if (kind == "infinite" && c.op != "sum") {
    // Nothing but the losing infinity, which an identity of the largest finite value would beat.
    fill_with(in, [=](std::size_t) { return -winning_sign * infinity; });
  } else {
    fill_random(in, seed);
    if (kind == "infinite") in.set(anywhere, infinity);
    if (kind == "nan_first") in.set(0, std::nan(""));
    if (kind == "nan_middle") in.set(last / 2, std::nan(""));
    if (kind == "nan_last") in.set(last, std::nan(""));
    // Many random floats tie for the extreme, and any one of them would hide the loss of the rest.
    if (kind == "random" && c.op != "sum" && in.dtype().kind == 'f') in.set(anywhere, winner);
  }
}

}  // namespace kstudy::reduction_inputs
