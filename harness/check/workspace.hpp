// One case's buffers, with the inputs in them and the outputs that those should give.
#pragma once

#include <kstudy/launch.hpp>
#include <kstudy/study.hpp>

#include <map>
#include <memory>
#include <vector>

#include "harness/arrays/named_array.hpp"
#include "harness/check/guarded_buffer.hpp"
#include "harness/check/judge.hpp"
#include "harness/check/names.hpp"

namespace kstudy {

// The fewest bytes that a launch must read and write.
std::uint64_t bytes_moved(std::span<const Operand> operands);
std::uint64_t bytes_written(std::span<const Operand> operands);

// The operand that a user's file fills: the first that the device reads.
std::size_t file_operand(std::span<const Operand> operands);

bool is_written(const Operand& operand);

// For the operand with this number, as far off alignment as the case says.
std::unique_ptr<GuardedBuffer> make_buffer(Device& device, const Case& problem,
                                           const Operand& operand, std::size_t number);

class Workspace {
 public:
  Workspace(Device& device, const Study& study, Case problem);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const Shape& shape() const { return case_.shape; }
  const std::vector<Operand>& operands() const { return operands_; }
  Arguments arguments() const {
    return {case_.shape.data(), pointers_.data(), case_.shape.size(), &names_};
  }
  std::vector<std::span<const std::byte>> output_bytes() const;

  // Puts fresh inputs into the same buffers. `file`, if any, is one of them, and `values`, if not
  // empty, takes the place of the case's kind.
  void load(std::uint64_t seed, const Array* file, const std::string& values = "");
  bool has_special_floats() const;
  // Of the outputs that are held to `Close`: their tolerances, and those that are too loose.
  std::string tolerances() const;
  std::vector<std::string> warnings() const;

  // Before a launch: poisons each output, or restores it if it is an input too.
  void reset_outputs(std::byte poison);

  // After a launch: one digest for all outputs, and the verdict on them.
  std::uint64_t digest_outputs();
  Judgement judge_outputs(std::uint64_t digest);
  std::vector<NamedArray> download_outputs();

  // After a launch: finds writes to guards and inputs, and undoes them for the next variant.
  std::vector<Finding> check_surroundings();

 private:
  struct Output {
    std::size_t operand;
    std::unique_ptr<GuardedBuffer> pristine{};  // restores an in-place operand without the host
    Expected expected{};
  };

  void take_references(const Case& loaded);
  bool is_large_and_exact(const Output& output);
  Array download(std::size_t operand);
  void upload(std::size_t operand);

  Device& device_;
  const Study& study_;
  Case case_;
  std::vector<Operand> operands_;
  std::vector<std::unique_ptr<GuardedBuffer>> buffers_;  // null for a parameter
  std::vector<void*> pointers_;
  std::vector<Array> inputs_;
  std::vector<std::uint64_t> input_digests_;
  detail::Names names_;

  std::vector<Output> outputs_;
  std::byte poison_{};
  // Outputs already found right, by digest: only a new one has to be downloaded.
  std::map<std::uint64_t, Judgement> accepted_;
};

}  // namespace kstudy
