// The arrays study: the inputs and the expected outputs are named arrays in the user's files.
#pragma once

#include <kstudy/variant.hpp>

namespace kstudy {

// `input<T>(name)`, `output<T>(name)` and `scalar<T>(name)` are those of Arguments.
class Arrays : private Arguments {
 public:
  using Arguments::dtype_of;
  using Arguments::input;
  using Arguments::output;
  using Arguments::scalar;

  Sides shape(const char* name) const { return shape_of(name); }

  // The number of elements.
  std::size_t count(const char* name) const {
    std::size_t product = 1;
    for (const std::uint64_t side : shape(name)) product *= side;
    return product;
  }

  static constexpr const char* dtype = any_dtype;
  static Arrays from(const Arguments& arguments) { return Arrays(arguments); }

 private:
  explicit Arrays(const Arguments& arguments) : Arguments(arguments) {}
};

namespace studies {
using arrays = Problems<Arrays>;
}  // namespace studies

}  // namespace kstudy
