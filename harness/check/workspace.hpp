// One case's buffers, with the inputs in them and the output that those should give.
#pragma once

#include <kstudy/launch.hpp>
#include <kstudy/study.hpp>

#include <map>
#include <memory>
#include <vector>

#include "harness/check/guarded_buffer.hpp"
#include "harness/check/judge.hpp"
#include "harness/check/names.hpp"

namespace kstudy {

// The fewest bytes that a launch must read and write.
std::uint64_t bytes_moved(std::span<const Operand> operands);
std::uint64_t bytes_written(std::span<const Operand> operands);

// The operand that a user's file fills: the first that the device reads.
std::size_t file_operand(std::span<const Operand> operands);

class Workspace {
 public:
  Workspace(Device& device, const Study& study, Case problem);

  const Shape& shape() const { return case_.shape; }
  const std::vector<Operand>& operands() const { return operands_; }
  Arguments arguments() const {
    return {case_.shape.data(), pointers_.data(), case_.shape.size(), &names_};
  }
  std::span<const std::byte> output() const { return buffers_[output_]->bytes(); }

  // Puts fresh inputs into the same buffers. `file`, if any, is one of them, and `values`, if not
  // empty, takes the place of the case's kind.
  void load(std::uint64_t seed, const Array* file, const std::string& values = "");
  bool has_special_floats() const;

  // Before a launch: poisons the output, or restores it if it is an input too.
  void reset_output(std::byte poison);

  // After a launch: judges the output, whose digest the caller took.
  Judgement judge_output(std::uint64_t digest);
  Array download_output() { return download(output_); }

  // After a launch: finds writes to guards and inputs, and undoes them for the next variant.
  std::vector<Finding> check_surroundings();

 private:
  Array download(std::size_t operand);
  void upload(std::size_t operand);

  Device& device_;
  const Study& study_;
  Case case_;
  std::vector<Operand> operands_;
  detail::Names names_;
  std::size_t output_ = 0;
  std::vector<std::unique_ptr<GuardedBuffer>> buffers_;  // null for a parameter
  std::vector<void*> pointers_;
  std::unique_ptr<GuardedBuffer> pristine_;  // restores an in-place operand without the host

  std::vector<Array> inputs_;
  std::vector<std::uint64_t> input_digests_;
  Expected expected_;
  std::optional<std::byte> poison_;
  // Outputs already found right, by digest: only a new one has to be downloaded.
  std::map<std::uint64_t, Judgement> accepted_;
};

}  // namespace kstudy
