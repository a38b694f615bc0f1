// The host side of a study: its cases, its inputs and its rule for "right". It needs no HIP.
#pragma once

#include <kstudy/array.hpp>
#include <kstudy/case.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace kstudy {

enum class Access { input, output, in_place };

enum class Placement {
  device,     // device memory, or pinned memory under --memory pinned
  host,       // always pinned host memory
  parameter,  // a few values that the launch reads on the host; not counted as bytes moved
};

// One buffer of a case. At least one is not an input.
struct Operand {
  std::string name{};
  Access access = Access::input;
  std::string dtype{};
  Shape shape{};
  Placement placement = Placement::device;
};

// The output must hold exactly these bits.
struct ExactBits {
  Array values;
};

// Element i must lie within bounds[i] of values[i]. A NaN needs a NaN, an infinity itself.
struct WithinBounds {
  std::vector<double> values;
  std::vector<double> bounds;
};

// NumPy's allclose: |actual - expected| <= atol + rtol * |expected|, and a NaN needs a NaN.
// `values` may have a wider type than the output. The defaults follow the output's type; integers
// are exact.
struct Close {
  Array values;
  std::optional<double> rtol{};
  std::optional<double> atol{};
};

using Expected = std::variant<ExactBits, WithinBounds, Close>;

// What each output must be, by name.
using Outputs = std::map<std::string, Expected>;

// The input and in-place operands as they are before a launch, by name.
class Inputs {
 public:
  Inputs(std::span<const Operand> operands, std::span<const Array> arrays)
      : operands_(operands), arrays_(arrays) {}

  // Throws if there is no such input.
  const Array& operator[](std::string_view name) const;

 private:
  std::span<const Operand> operands_;
  std::span<const Array> arrays_;
};

// What the ceiling does with as many bytes as the case moves.
enum class Ceiling {
  copy,            // reads half and writes half
  read,            // reads all
  round_trip,      // sends half to the device while half comes back
  read_and_write,  // reads as many as the inputs have, and writes as many as the outputs have
};

// What `--param NAME=VALUE` sets in Case::params.
struct Param {
  std::string name{};
  std::string description{};
};

// The integers in "0,2,-1". Throws std::invalid_argument, which calls the list `name`.
std::vector<std::int64_t> parse_integers(const std::string& name, const std::string& text);

// For Study::rank: any shape, as it is.
inline constexpr std::size_t any_rank = SIZE_MAX;

struct Suites {
  std::vector<Case> quick{};      // `default`: a few awkward small cases
  std::vector<Case> timed{};      // `default`: a few large ones, sampled without a GPU
  std::vector<Case> check{};      // `check`, beside `quick`: every other awkward case
  std::vector<Case> gpu_check{};  // `check`, large: emulated whole only for a user's variant
  std::vector<Case> speed{};
  std::vector<Case> huge{};
};

struct Study {
  std::string name{};
  std::string description{};
  std::string baseline = "naive";          // speed-ups are over it, and `kstudy new` starts from it
  std::size_t rank = 1;                    // a study of rank 1 takes any shape, flattened
  std::vector<std::string> dtypes{"f32"};  // the first is the default
  std::vector<std::string> ops{};          // likewise
  std::vector<std::string> values{"random"};  // the first is the default for --shape
  Ceiling ceiling = Ceiling::copy;
  Suites suites{};

  // In the order in which Arguments::operand numbers them.
  std::function<std::vector<Operand>(const Case&)> operands{};

  // Fills the input or in-place operand with this number. Each launch brings a new seed.
  std::function<void(const Case&, std::size_t operand, std::uint64_t seed, Array&)> fill =
      [](const Case&, std::size_t, std::uint64_t seed, Array& array) { fill_random(array, seed); };

  // For one output. Gets the operands as they are before the launch; a pure output is an empty
  // array. For a user's file, Case::values is not one of `values`.
  std::function<Expected(const Case&, std::span<const Array>)> reference{};

  // Optional: why the case has no answer, or "" if it has one.
  std::function<std::string(const Case&)> skip_reason{};

  std::vector<Param> params{};

  // Optional: gives each parameter its default and its one spelling, before anything else sees the
  // case. Throws std::invalid_argument, with one line for the user, if the case makes no sense.
  std::function<void(Case&)> normalize{};

  // Optional: the kind of values for the case's last launch, or "" for the case's own.
  std::function<std::string(const Case&)> last_values{};

  // In place of `reference`, for any number of outputs.
  std::function<Outputs(const Case&, const Inputs&)> references{};

  // --input and --expected give the one case, its operands and its reference.
  bool from_files = false;
};

void register_study(Study study);

}  // namespace kstudy

// KSTUDY_STUDY(make_study()); at namespace scope, once in a file.
#define KSTUDY_STUDY(...)                                 \
  [[maybe_unused]] static const bool kstudy_study_added = \
      (kstudy::register_study(__VA_ARGS__), true)
