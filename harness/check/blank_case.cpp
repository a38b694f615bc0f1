#include "harness/check/blank_case.hpp"

namespace kstudy {

BlankCase::BlankCase(Device& device, const Study& study, Case problem, std::uint64_t seed)
    : case_(std::move(problem)),
      operands_(study.operands(case_)),
      parameters_(operands_.size()),
      names_(case_, operands_, parameters_) {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Operand& operand = operands_[i];
    if (operand.placement == Placement::parameter) {
      parameters_[i] = Array(operand.dtype, operand.shape);
      study.fill(case_, i, random_bits(seed, i), parameters_[i]);
      pointers_.push_back(parameters_[i].bytes().data());
    } else {
      pointers_.push_back(buffers_.emplace_back(make_buffer(device, case_, operand, i))->data());
    }
  }
}

}  // namespace kstudy
