// The transpose study's cases. A transpose only moves bits, so the output must match bit for bit.
#include <kstudy/study.hpp>

#include "host_transpose.hpp"

namespace kstudy {
namespace {

std::vector<Case> check_cases() {
  std::vector<Case> cases{
      {.shape = {2, 3}, .values = "ramp"},
      {.shape = {0, 32}, .dtype = "i32"},
      {.shape = {33, 32}, .dtype = "f16"},
  };
  const std::vector<Shape> shapes{
      {0, 0},    {32, 0},    {1, 1},    {2, 5},    {7, 9},   {15, 17},   // under a tile
      {31, 33},  {32, 32},   {33, 31},  {63, 65},  {64, 64}, {65, 63},   // a tile, give or take 1
      {127, 97}, {129, 129}, {96, 160}, {1, 257},  {255, 1}, {1, 1025},  // a block, likewise
      {1023, 2}, {3, 1031},  {1031, 3}, {8, 516},  {516, 8}, {17, 401},  // one short side
      {401, 17}, {36, 260},  {260, 36}, {257, 259}};  // the last is an odd count above 65,536
  for (const Shape& shape : shapes) cases.push_back({.shape = shape});

  // Wide accesses go wrong differently for each element size, and on bases off alignment.
  for (const char* dtype : {"u8", "f16", "f32", "f64", "c128"}) {
    cases.push_back({.shape = {144, 80}, .dtype = dtype});
    cases.push_back({.shape = {64, 48}, .dtype = dtype, .offset = 1});
    cases.push_back({.shape = {67, 131}, .dtype = dtype, .offset = 3});
    cases.push_back({.shape = {521, 3}, .dtype = dtype, .offset = 1});
    cases.push_back({.shape = {5, 523}, .dtype = dtype});
    cases.push_back(
        {.shape = {160, 32}, .dtype = dtype, .stagger = 1});  // only the input is aligned
  }
  // A path for whole tiles must mind that the sides differ, and that the bases may be anywhere.
  for (const char* dtype : {"u8", "f16", "f32", "f64"}) {
    cases.push_back({.shape = {128, 256}, .dtype = dtype});
    cases.push_back({.shape = {128, 64}, .dtype = dtype, .offset = 2});
    // Rows that hold whole vectors of one width, but not of the next.
    for (const std::uint64_t width : {2, 4, 8}) {
      cases.push_back({.shape = {5 * width, 9 * width}, .dtype = dtype});
    }
  }
  // Bytes in many wide, unaligned rows have a strategy of their own in `tuned`.
  cases.push_back({.shape = {701, 163}, .dtype = "u8", .offset = 1});
  cases.push_back({.shape = {766, 259}, .dtype = "u8", .offset = 3});
  cases.push_back({.shape = {145, 256}, .dtype = "u8"});  // its tiles have the full width
  cases.push_back({.shape = {448, 162}, .dtype = "u8", .offset = 3, .stagger = 29});
  cases.push_back({.shape = {1025, 1027}});  // past 2^20, where kernels often change their path
  cases.push_back({.shape = {1, 255}});      // an element short of whole vectors
  for (const char* dtype : {"f16", "bf16", "f32", "f64", "c64", "c128"}) {
    cases.push_back({.shape = {35, 37}, .dtype = dtype, .values = "special"});
  }
  for (const std::string& dtype : host_transpose::dtypes)
    cases.push_back({.shape = {19, 34}, .dtype = dtype});
  return cases;
}

std::vector<Case> gpu_check_cases() {
  // 2097121 is one more than 65,535 tiles of 32 cover.
  std::vector<Case> cases{{{2097121, 1}}, {{1, 2097121}}, {{2097185, 3}}, {{3, 2097185}}};
  for (const char* dtype : {"u8", "f16", "f32", "f64", "c128"}) {
    cases.push_back({.shape = {2048, 1024}, .dtype = dtype});
    cases.push_back({.shape = {2053, 1031}, .dtype = dtype, .offset = 1});
  }
  return cases;
}

std::vector<Case> speed_cases() {
  std::vector<Case> cases{{{1024, 1024}},  {{4096, 4096}},  {{8192, 8192}},  {{16384, 16384}},
                          {{8191, 8193}},  {{10000, 5000}}, {{50257, 768}},  {{2097152, 32}},
                          {{32, 2097152}}, {{16777216, 3}}, {{3, 16777216}}, {{8388608, 8}}};
  for (const char* dtype : {"u8", "f16", "f64"}) {
    for (const Shape& shape : {Shape{8192, 8192}, Shape{8191, 8193}, Shape{16777216, 3}}) {
      cases.push_back({.shape = shape, .dtype = dtype});
    }
  }
  return cases;
}

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, c.dtype, c.shape},
          {"out", Access::output, c.dtype, {c.shape[1], c.shape[0]}}};
}

Study make_study() {
  return {
      .name = "transpose",
      .description = "out[c][r] = in[r][c], both row-major",
      .rank = 2,
      .dtypes = host_transpose::dtypes,
      .values = host_transpose::kinds,
      .suites = {.quick = {{.shape = {33, 65}, .values = "special"},
                           {.shape = {131, 3}, .dtype = "f64"},
                           {.shape = {37, 100}, .dtype = "u8", .offset = 1},
                           {.shape = {256, 256}}},
                 .timed = {{{8192, 8192}}, {{8191, 8193}}, {{16777216, 3}}},
                 .check = check_cases(),
                 .gpu_check = gpu_check_cases(),
                 .speed = speed_cases(),
                 .huge = {{{23171, 23171}},
                          {{2, 1073741825}, "u8"},
                          {{46341, 46343}, "u8"},
                          {{65603, 65599}, "u8"}}},  // its last rows begin past 2^32, in and out
      .operands = operands,
      .fill = host_transpose::fill,
      .reference = host_transpose::reference,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
