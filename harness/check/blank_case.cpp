#include "harness/check/blank_case.hpp"

namespace kstudy {
namespace {

// On zeros a kernel that sorts, bins or tests its values would take a path of its own.
void fill_with_stand_ins(Device& device, const GuardedBuffer& buffer, const Operand& operand,
                         std::uint64_t seed) {
  constexpr std::size_t repeated_bytes = 1 << 16;
  const Dtype& dtype = dtype_named(operand.dtype);
  const std::size_t bytes = std::min(buffer.bytes().size(), 2 * repeated_bytes);
  const bool may_be_indices = (dtype.kind == 'i' || dtype.kind == 'u') && dtype.size >= 4;
  if (operand.access != Access::input || may_be_indices || bytes == 0) return;
  // A wide load could then straddle two repeats, and see other values than narrow ones do.
  if (reinterpret_cast<std::uintptr_t>(buffer.data()) % 16 != 0) return;
  Array start(operand.dtype, {bytes / dtype.size});
  fill_random(start, seed);
  device.copy(buffer.data(), start.bytes().data(), bytes);
  if (bytes < buffer.bytes().size()) device.repeat_start(buffer.data(), repeated_bytes);
}

}  // namespace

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
      fill_with_stand_ins(device, *buffers_.back(), operand, random_bits(seed, i));
    }
  }
}

}  // namespace kstudy
