// The permute study's cases and reference. A permute only moves bits, so they must all match.
#include <kstudy/study.hpp>

#include <numeric>
#include <stdexcept>

#include "../transpose/host_transpose.hpp"

namespace kstudy {
namespace {

constexpr std::size_t max_rank = 32;

Case permuted(const char* dtype, Shape shape, const std::string& axes, std::uint64_t offset = 0,
              std::uint64_t stagger = 0) {
  return {.shape = std::move(shape),
          .dtype = dtype,
          .offset = offset,
          .stagger = stagger,
          .params = {{"axes", axes}}};
}

std::vector<Case> check_cases() {
  Shape longest(max_rank, 1);
  for (std::size_t axis = 0; axis < max_rank; axis += 5) longest[axis] = 2;
  std::vector<Case> cases{
      {.shape = longest},
      {.shape = {5, 7, 9}, .dtype = "bf16", .values = "special"},
      {.shape = {5, 7, 9}, .dtype = "c64", .values = "special"},
      permuted("f32", {4, 0, 5}, "2,0,1"),
      permuted("f32", {0, 7, 3}, "1,2,0"),
      permuted("f32", {1}, "0"),
      permuted("f32", {1, 1, 1}, "1,2,0"),
      permuted("f32", {1, 37, 1, 41}, "2,3,0,1"),   // a transpose, once sides of 1 are gone
      permuted("f32", {5, 7, 11, 3}, "2,3,0,1"),    // and once axes are merged
      permuted("f32", {33, 31, 4}, "1,0,2"),        // and once elements are joined
      permuted("u8", {17, 19, 23}, "0,1,2", 1, 2),  // the identity
      permuted("f64", {3, 5, 131}, "1,0,2"),        // long rows stay whole
      permuted("f16", {5, 7, 64}, "1,0,2"),         // aligned ones too
      permuted("f32", Shape(9, 2), "7,2,5,0,8,3,1,6,4"),
      permuted("f32", {4, 32, 64}, "0,2,1"),       // whole tiles
      permuted("f32", {3, 33, 65}, "2,0,1"),       // and one more
      permuted("u8", {41, 13, 251}, "2,1,0", 1),   // tiles with a halo; an odd count over 65,536
      permuted("f16", {33, 129, 33}, "2,1,0", 1),  // on 132 compute units, a short last run
      permuted("f32", {67, 131, 127}, "2,1,0"),    // past 2^20
  };
  // Wide accesses go wrong differently for each element size, and on bases off alignment.
  for (const char* dtype : {"u8", "f16", "f32", "f64", "c128"}) {
    cases.push_back(permuted(dtype, {7, 11, 5, 13}, "1,3,0,2"));
    cases.push_back(permuted(dtype, {2, 32, 96}, "0,2,1", 0, 1));
    cases.push_back(permuted(dtype, {43, 47, 3}, "1,0,2", 3, 2));
    cases.push_back(permuted(dtype, {3, 3, 523}, "0,2,1", 1));
  }
  for (const std::string& dtype : host_transpose::dtypes) {
    cases.push_back(permuted(dtype.c_str(), {3, 4, 5}, "1,0,2"));
  }
  return cases;
}

std::vector<Case> gpu_check_cases() {
  // More tiles than a grid has blocks in y or z.
  std::vector<Case> cases{permuted("f32", {70001, 3, 5}, "0,2,1"),
                          permuted("f32", {2, 2097185, 2}, "2,1,0")};
  for (const char* dtype : {"u8", "f16", "f32", "f64", "c128"}) {
    cases.push_back(permuted(dtype, {32, 64, 32, 64}, "0,2,3,1"));
    cases.push_back(permuted(dtype, {29, 31, 7, 17, 37}, "4,2,0,3,1", 1, 2));
    cases.push_back(permuted(dtype, {1031, 11, 367}, "2,1,0", 3));
  }
  return cases;
}

std::vector<Case> speed_cases() {
  return {
      permuted("f16", {512, 64, 56, 56}, "0,2,3,1"),             // NCHW to NHWC
      permuted("f16", {512, 56, 56, 64}, "0,3,1,2"),             // NHWC to NCHW
      permuted("f32", {256, 3, 224, 224}, "0,2,3,1"),            // RGB planes to pixels
      permuted("u8", {32, 1080, 1920, 3}, "0,3,1,2"),            // video frames to planes
      permuted("f16", {1024, 2048, 7, 7}, "0,2,3,1"),            // 7x7 feature maps
      permuted("bf16", {8, 4096, 32, 128}, "0,2,1,3"),           // attention heads
      permuted("bf16", {16, 2048, 32, 80}, "0,2,1,3"),           // attention heads of 80
      permuted("bf16", {8, 4096, 32, 128}, "0,2,3,1"),           // attention keys
      permuted("f32", {256, 3, 14, 16, 14, 16}, "0,2,4,1,3,5"),  // ViT patches
      permuted("f16", {24, 64, 2, 2, 128, 128}, "0,1,4,2,5,3"),  // pixel shuffle
      permuted("f32", {65536, 24, 24}, "0,2,1"),                 // many small matrices
      permuted("f32", {384, 355, 384}, "2,1,0"),
      permuted("f64", {32, 15, 15, 15, 15, 16}, "5,4,3,2,1,0"),
      permuted("f32", {4099, 4099, 3}, "1,0,2"),
      permuted("c64", Shape(24, 2),  // 24 qubits
               "17,3,22,8,0,13,20,5,10,23,1,15,7,19,12,4,21,9,14,2,18,6,11,16"),
  };
}

std::vector<std::int64_t> axes_of(const Case& c) {
  return parse_integers("axes", c.params.at("axes"));
}

// Without `axes` they are reversed, as in NumPy.
void normalize(Case& c) {
  const auto refuse = [&](const std::string& what) {
    throw std::invalid_argument(what + "; the shape " + shape_text(c.shape) + " has " +
                                std::to_string(c.shape.size()) + " axes");
  };
  const std::int64_t rank = c.shape.size();
  if (rank == 0) throw std::invalid_argument("permute needs at least one axis, not a scalar");
  if (c.shape.size() > max_rank) refuse("permute takes at most 32 axes");

  std::vector<std::int64_t> axes(rank);
  std::iota(axes.rbegin(), axes.rend(), 0);
  if (c.params.contains("axes")) axes = axes_of(c);

  std::vector<bool> named(rank);
  std::string text;
  for (const std::int64_t given : axes) {
    const std::int64_t axis = given < 0 ? given + rank : given;
    if (axis < 0 || axis >= rank) refuse("axis " + std::to_string(given) + " is out of range");
    if (named[axis]) refuse("axis " + std::to_string(axis) + " is repeated in axes");
    named[axis] = true;
    text += (text.empty() ? "" : ",") + std::to_string(axis);
  }
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    if (!named[axis]) refuse("axis " + std::to_string(axis) + " is missing from axes");
  }
  c.params["axes"] = text;
}

Shape in_output_order(const Case& c, const Shape& by_input_axis) {
  Shape ordered;
  for (const std::int64_t axis : axes_of(c)) ordered.push_back(by_input_axis[axis]);
  return ordered;
}

std::vector<Operand> operands(const Case& c) {
  return {{"in", Access::input, c.dtype, c.shape},
          {"out", Access::output, c.dtype, in_output_order(c, c.shape)}};
}

Expected reference(const Case& c, std::span<const Array> arrays) {
  const std::size_t size = arrays[0].dtype().size;
  Shape input_strides(c.shape.size());
  std::exclusive_scan(c.shape.rbegin(), c.shape.rend(), input_strides.rbegin(), size,
                      std::multiplies{});
  const Shape shape = in_output_order(c, c.shape), strides = in_output_order(c, input_strides);

  Array out(c.dtype, shape);
  const std::byte* const from = arrays[0].bytes().data();
  std::byte* const to = out.bytes().data();
  for_each_piece(out.size(), [&](std::size_t i, std::size_t end) {
    while (i < end) {  // one row of the output at a time
      std::size_t source = 0;
      for (std::size_t rest = i, axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
        source += rest % shape[axis] * strides[axis];
      }
      const std::size_t row_end = std::min(end, (i / shape.back() + 1) * shape.back());
      for (; i < row_end; ++i, source += strides.back()) {
        std::memcpy(to + i * size, from + source, size);
      }
    }
  });
  return ExactBits{std::move(out)};
}

Study make_study() {
  const std::vector<Case> speed = speed_cases();
  return {
      .name = "permute",
      .description = "out = in.transpose(axes), both row-major",
      .rank = any_rank,
      .dtypes = host_transpose::dtypes,
      .values = host_transpose::kinds,
      .suites = {.quick = {permuted("u8", {5, 37, 29, 3}, "0,3,1,2", 1),
                           permuted("f64", {7, 3, 5, 11}, "3,1,0,2"),
                           permuted("f32", {4, 64, 14, 14}, "0,2,3,1")},
                 .timed = {speed[0], speed[5], speed[11]},
                 .check = check_cases(),
                 .gpu_check = gpu_check_cases(),
                 .speed = speed,
                 // Its last rows begin past 2^32, in the input and in the output.
                 .huge = {permuted("u8", {1627, 1621, 1637}, "2,1,0")}},
      .operands = operands,
      .fill = host_transpose::fill,
      .reference = reference,
      .params = {{"axes", "the input's axes in the output's order, such as 0,2,3,1"}},
      .normalize = normalize,
  };
}

KSTUDY_STUDY(make_study());

}  // namespace
}  // namespace kstudy
