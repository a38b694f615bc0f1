#include "harness/worker/file_problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/user_error.hpp"
#include "harness/arrays/array_files.hpp"
#include "harness/arrays/digest.hpp"

namespace kstudy {

FileProblem::FileProblem(Study blank, const RunOptions& options) : study_(std::move(blank)) {
  for (StoredArray& array : list_arrays(options.inputs)) inputs_.push_back({std::move(array)});
  for (StoredArray& array : list_arrays(options.expected)) expected_.push_back({std::move(array)});

  const std::vector<Operand> all = operands();
  // The largest array names the case, and is what --max-elements and the timeout go by.
  const Operand& largest = *std::ranges::max_element(
      all, {}, [](const Operand& operand) { return element_count(operand.shape); });
  study_.dtypes = {largest.dtype};
  study_.suites.quick = {{.shape = largest.shape}};
  study_.operands = [this](const Case&) { return operands(); };
  study_.fill = [this](const Case&, std::size_t operand, std::uint64_t, Array& array) {
    std::ranges::copy(inputs_[operand].array().bytes(), array.bytes().begin());
  };
  study_.references = [this, &options](const Case&, const Inputs&) { return references(options); };
}

// The inputs come first, so that their numbers are those of inputs_.
std::vector<Operand> FileProblem::operands() const {
  std::vector<Operand> all;
  const auto operand = [](const StoredArray& array, Access access) {
    return Operand{array.name, access, std::string(array.dtype->name), array.shape};
  };
  all.reserve(inputs_.size() + expected_.size());
  for (const Source& input : inputs_) all.push_back(operand(input.stored, Access::input));
  for (const Source& expected : expected_) {
    const Operand output = operand(expected.stored, Access::output);
    const auto input = std::ranges::find(all, output.name, &Operand::name);
    if (input == all.end()) {
      all.push_back(output);
    } else if (input->dtype == output.dtype && input->shape == output.shape) {
      input->access = Access::in_place;
    } else {
      throw UserError(fmt::format(
          "'{}' is updated in place, but it is {} ({}) in --input and {} ({}) in --expected",
          output.name, input->dtype, fmt::join(input->shape, ", "), output.dtype,
          fmt::join(output.shape, ", ")));
    }
  }
  return all;
}

Outputs FileProblem::references(const RunOptions& options) {
  Outputs outputs;
  for (Source& expected : expected_) {
    Array copy(expected.stored.dtype->name, expected.stored.shape);
    std::ranges::copy(expected.array().bytes(), copy.bytes().begin());
    outputs[expected.stored.name] = Close{std::move(copy), options.rtol, options.atol};
  }
  return outputs;
}

std::string FileProblem::values_label() {
  for (Source& expected : expected_) expected.array();
  std::uint64_t digest = 0;  // a sum, so that the order of the files does not count
  for (Source& input : inputs_) {
    const std::uint64_t name = host_digest(std::as_bytes(std::span(input.stored.name)));
    digest += digest_term(host_digest(input.array().bytes()), name);
  }
  return fmt::format("file-{:08x}", digest >> 32);
}

}  // namespace kstudy
