// The reduction study's cases. inputs.hpp fills them, and reference.hpp says what is right.
#include <kstudy/study.hpp>

#include "inputs.hpp"
#include "reference.hpp"

namespace kstudy {
namespace {

using reduction_inputs::dtypes;
using reduction_inputs::is_float;
const std::vector<std::string> ops{"sum", "min", "max"};

Case make_case(std::uint64_t count, const std::string& dtype, const std::string& op,
               const std::string& values = "random", std::uint64_t offset = 0) {
  return {{count}, dtype, op, values, offset};
}

constexpr std::uint64_t two_to(int power) { return std::uint64_t{1} << power; }

std::vector<Case> check_cases() {
  std::vector<Case> cases{make_case(64, "i32", "sum", "ramp"), make_case(0, "i32", "sum"),
                          make_case(0, "f32", "max"), make_case(70001, "f32", "sum")};
  // A wave, a block and a tile, give or take 1; primes; an odd count above 65,536.
  for (const int count : {0,   1,   2,    3,    31,   32,   33,   63,   64,   65,   255,  256,
                          257, 997, 1023, 1024, 1025, 2047, 2048, 2049, 4097, 8191, 65537}) {
    cases.push_back(make_case(count, "f32", "sum", "exact"));
  }
  for (const int count : {129, 159, 180}) cases.push_back(make_case(count, "f32", "sum", "ones"));
  // Kernels change their ways on long inputs, and a thread of a capped grid adds several elements.
  cases.push_back(make_case(two_to(20) + 259, "f32", "sum", "exact"));
  cases.push_back(make_case(two_to(20) + 3, "f16", "sum", "large"));
  cases.push_back({.shape = {1031}, .values = "exact", .offset = 1, .stagger = 2});
  cases.push_back(make_case(9001, "f32", "sum", "infinite"));  // with more terms after it

  for (const std::string& dtype : dtypes) {
    const bool floats = is_float(dtype);
    cases.push_back(make_case(9001, dtype, "sum", "exact", 1));
    cases.push_back(make_case(5, dtype, "sum", "exact", 3));
    cases.push_back(make_case(1031, dtype, "sum", "exact", 2));  // half aligned
    cases.push_back(make_case(1, dtype, "sum", "exact", 1));     // it ends before a boundary
    if (dtype != "f32" && dtype != "i32") cases.push_back(make_case(0, dtype, "sum"));
    cases.push_back(make_case(7, dtype, "min", "limit", 2));
    cases.push_back(make_case(7, dtype, "max", "limit", 1));
    cases.push_back(make_case(301, dtype, "min", "positive"));
    cases.push_back(make_case(301, dtype, "max", "negative"));
    cases.push_back(make_case(523, dtype, "min", "winner_first", 1));
    cases.push_back(make_case(2051, dtype, "max", "winner_last"));
    for (const std::string& op : ops) {
      cases.push_back(make_case(2311, dtype, op));
      if (floats) cases.push_back(make_case(2311, dtype, op, "nan_middle"));
      if (floats) cases.push_back(make_case(67, dtype, op, "infinite"));
    }
    if (floats) cases.push_back(make_case(67, dtype, "sum", "denormal"));
  }
  for (const char* op : {"min", "max"}) {
    cases.push_back(make_case(1, "f32", op));
    cases.push_back(make_case(2311, "f32", op, "late_negative_zero"));
    for (const char* dtype : {"f32", "f64", "f16"})
      cases.push_back(make_case(301, dtype, op, "negative_zero"));
    for (const char* values : {"nan_first", "nan_last"}) {
      for (const int count : {4, 1020, 4099}) cases.push_back(make_case(count, "f32", op, values));
    }
  }
  return cases;
}

std::vector<Case> gpu_check_cases() {
  // A serial float sum of ones stalls at 2^24. 2^27 + 1 is more than a grid of 65,535 tiles covers.
  std::vector<Case> cases{make_case(two_to(25), "f32", "sum", "ones"),
                          make_case(two_to(27) + 1, "f32", "sum", "exact"),
                          make_case(two_to(25) + 3, "f16", "sum", "large")};
  for (const std::string& dtype : dtypes) {
    cases.push_back(make_case(5000011, dtype, "sum", "exact", 1));
    cases.push_back(make_case(5000011, dtype, "min"));
    cases.push_back(make_case(5000011, dtype, "max", is_float(dtype) ? "nan_last" : "winner_last"));
  }
  return cases;
}

std::vector<Case> speed_cases() {
  std::vector<Case> cases;
  for (const int power : {10, 16, 20, 22, 24, 26, 28, 30}) {
    cases.push_back(make_case(two_to(power), "f32", "sum"));
  }
  for (const int power : {20, 28}) {
    for (const char* dtype : {"i32", "f16", "f64"}) {
      cases.push_back(make_case(two_to(power), dtype, "sum"));
    }
    cases.push_back(make_case(two_to(power), "f32", "max"));
  }
  return cases;
}

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, c.dtype, c.shape},
          {"out", Access::output, reduction_inputs::result_dtype(c), {}}};
}

Study make_study() {
  return {
      .name = "reduction",
      .description = "The sum, the minimum or the maximum of an array",
      .dtypes = dtypes,
      .ops = ops,
      .values = reduction_inputs::kinds,
      .ceiling = Ceiling::read,
      .suites = {.quick = {make_case(4099, "f32", "sum", "exact", 1), make_case(159, "i32", "sum"),
                           make_case(1031, "f16", "max", "negative"),
                           make_case(257, "f64", "min", "nan_last"),
                           make_case(65536, "f32", "sum")},
                 .timed = {make_case(two_to(20), "f32", "sum"), make_case(two_to(24), "f32", "sum"),
                           make_case(two_to(28), "f32", "sum")},
                 .check = check_cases(),
                 .gpu_check = gpu_check_cases(),
                 .speed = speed_cases(),
                 .huge = {make_case(two_to(31) + 11, "f32", "sum", "exact"),
                          make_case(two_to(32) + 15, "f16", "max", "winner_last")}},
      .operands = operands,
      .fill = reduction_inputs::fill,
      .reference = reduction_reference::reference,
      .skip_reason =
          [](const Case& c) { return reduction_inputs::skip_reason(c, element_count(c.shape)); },
      .last_values = reduction_inputs::last_values,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
