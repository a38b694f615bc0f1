// The streams study's cases. Its inputs and its rule for "right" are the transpose study's.
#include <kstudy/study.hpp>

#include "../transpose/host_transpose.hpp"

namespace kstudy {
namespace {

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, c.dtype, c.shape, Placement::host},
          {"out", Access::output, c.dtype, {c.shape[1], c.shape[0]}, Placement::host}};
}

std::vector<Case> check_cases() {
  std::vector<Case> cases{{.shape = {2, 3}, .values = "ramp"},
                          {.shape = {67, 45}, .offset = 1, .stagger = 2}};
  const std::vector<Shape> shapes{{0, 32},   {32, 0},    {1, 1},      {31, 33},
                                  {32, 32},  {65, 63},   {1, 1031},   {1031, 1},
                                  {3, 1031}, {257, 259}, {1031, 1021}};
  for (const Shape& shape : shapes) cases.push_back({.shape = shape});
  for (const char* dtype : {"u8", "f16", "f32", "f64", "c128"}) {
    cases.push_back({.shape = {67, 45}, .dtype = dtype, .values = "special", .offset = 1});
  }
  return cases;
}

Study make_study() {
  const Case large{.shape = {8192, 8192}};
  return {
      .name = "streams",
      .description = "A transpose from host memory to host memory, copies included",
      .baseline = "one_stream",
      .rank = 2,
      .dtypes = host_transpose::dtypes,
      .values = host_transpose::kinds,
      .ceiling = Ceiling::round_trip,
      .suites = {.quick = {{.shape = {33, 65}, .offset = 1},
                           {.shape = {131, 3}, .dtype = "f64"},
                           {.shape = {256, 256}}},
                 .timed = {large},
                 .check = check_cases(),
                 .gpu_check = {{{2097121, 1}}, {{1, 2097121}}, {{2053, 1031}}},
                 .speed = {{{1024, 1024}}, large, {{8191, 8193}}},
                 .huge = {{.shape = {2, 2147483659}, .dtype = "u8"}}},
      .operands = operands,
      .fill = host_transpose::fill,
      .reference = host_transpose::reference,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
