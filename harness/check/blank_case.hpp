// The buffers of a case that is too large to emulate whole. They hold zeros, or a few random values
// over and over, and take room only where a sample of its blocks touches them.
#pragma once

#include "harness/check/workspace.hpp"

namespace kstudy {

class BlankCase {
 public:
  BlankCase(Device& device, const Study& study, Case problem, std::uint64_t seed);
  BlankCase(const BlankCase&) = delete;
  BlankCase& operator=(const BlankCase&) = delete;

  const std::vector<Operand>& operands() const { return operands_; }
  Arguments arguments() const {
    return {case_.shape.data(), pointers_.data(), case_.shape.size(), &names_};
  }

 private:
  Case case_;
  std::vector<Operand> operands_;
  std::vector<std::unique_ptr<GuardedBuffer>> buffers_;
  std::vector<void*> pointers_;
  std::vector<Array> parameters_;  // by operand; those that the launch reads on the host
  detail::Names names_;
};

}  // namespace kstudy
