// The types of both reduction studies, and the kinds of input that they generate, each aimed at one
// kind of mistake.
#pragma once

#include <kstudy/study.hpp>

#include <cmath>
#include <limits>

namespace kstudy::reduction_inputs {

inline const std::vector<std::string> dtypes{"f32", "f64", "f16", "bf16", "i32", "i64"};

inline const std::vector<std::string> kinds{"random",       "exact",       "ones",
                                            "ramp",         "positive",    "negative",
                                            "winner_first", "winner_last", "infinite",
                                            "nan_first",    "nan_middle",  "nan_last",
                                            "many_nans",    "denormal",    "negative_zero",
                                            "large",        "limit",       "late_negative_zero"};

inline bool is_float(const std::string& dtype) { return dtype_named(dtype).kind == 'f'; }

inline std::string result_dtype(const Case& c) {
  if (c.op.starts_with("arg")) return "i64";
  if (c.op != "sum" || c.dtype == "f64") return c.dtype;
  return is_float(c.dtype) ? "f32" : "i64";
}

// `terms` is how many elements make one output.
inline std::string skip_reason(const Case& c, std::uint64_t terms) {
  const std::string& kind = c.values;
  if (terms == 0 && c.op != "sum") return "an empty " + c.op + " has no value";
  const bool needs_floats = kind == "infinite" || kind == "denormal" ||
                            kind.ends_with("negative_zero") ||
                            kind.find("nan") != std::string::npos;
  if (needs_floats && !is_float(c.dtype)) return kind + " values need a float type, not " + c.dtype;
  return "";
}

// The bound on a long float sum is wider than a few of its terms, so it also meets exact values.
inline std::string last_values(const Case& c) {
  return c.op == "sum" && c.values == "random" && is_float(c.dtype) ? "exact" : "";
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
  const double winning_sign = c.op.ends_with("min") ? -1 : 1;
  const double winner = winning_sign * std::floor(random_between(~seed, 1, 100, 1000));

  if (kind == "ones") {
    fill_with(in, [](std::size_t) { return 1.0; });
  } else if (kind == "ramp") {
    const std::size_t period = c.dtype == "bf16"  ? 256
                               : c.dtype == "f16" ? 2048
                                                  : std::size_t{1} << 24;
    fill_with(in, [=](std::size_t i) { return static_cast<double>(i % period + 1); });
  } else if (kind == "exact" || kind.starts_with("winner_")) {
    fill_with(in, [=](std::size_t i) { return small_integer(seed, i); });
    if (kind != "exact") in.set(kind == "winner_first" ? 0 : last, winner);
  } else if (kind == "positive" || kind == "negative") {
    fill_one_sign(in, seed, kind == "positive" ? 1 : -1);
  } else if (kind == "negative_zero") {
    // As an integer, -0 is the lowest of all floats, and as an unsigned one above every positive.
    fill_one_sign(in, seed, -winning_sign);
    in.set(anywhere, -0.0);
  } else if (kind == "late_negative_zero") {
    fill_one_sign(in, seed, -winning_sign);
    in.set(last, -0.0);
    in.set(0, winner);
  } else if (kind == "large") {
    // Any two of them overflow f16.
    fill_with(in, [=](std::size_t i) { return random_between(seed, i, 40000, 65000); });
  } else if (kind == "limit" && !is_float(c.dtype)) {
    // At the losing end of the type, where an identity such as -1e9 would win.
    const double end = -winning_sign * (c.dtype == "i32" ? 0x1p31 : 0x1p63);
    fill_with(in, [=](std::size_t i) { return end * random_between(seed, i, 0.9999, 0.99999); });
  } else if (kind == "many_nans") {
    fill_with(in, [=](std::size_t i) {
      return random_bits(~seed, i) % 97 == 0 ? std::nan("") : random_between(seed, i, -1, 1);
    });
  } else if (kind == "denormal") {
    const double least = c.dtype == "f16"    ? 0x1p-24
                         : c.dtype == "bf16" ? 0x1p-133
                         : c.dtype == "f32"  ? 0x1p-149
                                             : 0x1p-1074;
    fill_with(in, [=](std::size_t i) { return least * random_between(seed, i, -250, 750); });
  } else if ((kind == "infinite" || kind == "limit") && c.op != "sum") {
    // Nothing but the losing infinity, which an identity of the largest finite value would beat.
    fill_with(in, [=](std::size_t) { return -winning_sign * infinity; });
  } else {
    fill_random(in, seed);
    if (kind == "infinite") in.set(anywhere, infinity);
    if (kind == "nan_first") in.set(0, std::nan(""));
    if (kind == "nan_middle") in.set(last / 2, -std::nan(""));  // x86's 0/0 has the sign bit
    if (kind == "nan_last") in.set(last, std::nan(""));
    // Many random floats tie for the extreme, and any one of them would hide the loss of the rest.
    if (kind == "random" && c.op != "sum" && in.dtype().kind == 'f') in.set(anywhere, winner);
  }
}

}  // namespace kstudy::reduction_inputs
