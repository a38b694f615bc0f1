#include "harness/check/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "harness/arrays/digest.hpp"
#include "harness/arrays/elements.hpp"

namespace kstudy {

std::uint64_t bytes_moved(std::span<const Operand> operands) {
  std::uint64_t bytes = 0;
  for (const Operand& operand : operands) {
    if (operand.placement == Placement::parameter) continue;
    bytes += element_count(operand.shape) * dtype_named(operand.dtype).size *
             (operand.access == Access::in_place ? 2 : 1);
  }
  return bytes;
}

std::uint64_t bytes_written(std::span<const Operand> operands) {
  std::uint64_t bytes = 0;
  for (const Operand& operand : operands) {
    if (operand.access == Access::input) continue;
    bytes += element_count(operand.shape) * dtype_named(operand.dtype).size;
  }
  return bytes;
}

std::size_t file_operand(std::span<const Operand> operands) {
  const auto is_read = [](const Operand& operand) {
    return operand.access != Access::output && operand.placement != Placement::parameter;
  };
  return std::ranges::find_if(operands, is_read) - operands.begin();
}

Workspace::Workspace(Device& device, const Study& study, Case problem)
    : device_(device),
      study_(study),
      case_(std::move(problem)),
      operands_(study.operands(case_)),
      names_(case_) {
  const auto is_written = [](const Operand& operand) {
    return operand.access != Access::input && operand.placement != Placement::parameter;
  };
  if (std::ranges::count_if(operands_, is_written) != 1) {
    throw std::logic_error("study " + study.name + " must have one output or in-place operand");
  }
  output_ = std::ranges::find_if(operands_, is_written) - operands_.begin();

  for (const Operand& operand : operands_) {
    inputs_.push_back(operand.access == Access::output ? Array()
                                                       : Array(operand.dtype, operand.shape));
    if (operand.placement == Placement::parameter) {
      buffers_.emplace_back();
      pointers_.push_back(inputs_.back().bytes().data());
      continue;
    }
    const std::size_t size = dtype_named(operand.dtype).size;
    const std::size_t bytes = element_count(operand.shape) * size;
    const bool pinned = operand.placement == Placement::host || case_.memory == "pinned";
    const std::size_t offset = case_.offset + buffers_.size() * case_.stagger;
    buffers_.push_back(
        std::make_unique<GuardedBuffer>(device, operand.name, bytes, offset * size, pinned));
    pointers_.push_back(buffers_.back()->data());
    if (operand.access == Access::in_place && !pinned && device.timer() != nullptr) {
      pristine_ = std::make_unique<GuardedBuffer>(device, "a saved input", bytes, 0, false);
    }
  }
  input_digests_.resize(operands_.size());
}

void Workspace::load(std::uint64_t seed, const Array* file, const std::string& values) {
  Case loaded = case_;
  if (!values.empty()) loaded.values = values;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].access == Access::output) continue;
    if (file != nullptr && i == file_operand(operands_)) {
      std::ranges::copy(file->bytes(), inputs_[i].bytes().begin());
    } else {
      Case generated = loaded;
      if (std::ranges::count(study_.values, loaded.values) == 0) {
        generated.values = study_.values.front();
      }
      study_.fill(generated, i, random_bits(seed, i), inputs_[i]);
    }
    if (buffers_[i] == nullptr) continue;
    upload(i);
    input_digests_[i] = host_digest(inputs_[i].bytes());
  }
  if (pristine_) device_.copy(pristine_->data(), output().data(), output().size());
  accepted_.clear();
  expected_ = {};  // frees the last one before the next is made
  expected_ = study_.reference(loaded, inputs_);
}

bool Workspace::has_special_floats() const {
  return std::ranges::any_of(inputs_, kstudy::has_special_floats);
}

void Workspace::reset_output(std::byte poison) {
  if (operands_[output_].access == Access::output) {
    poison_ = poison;
    device_.fill(buffers_[output_]->data(), poison, output().size());
  } else if (pristine_) {
    device_.copy(buffers_[output_]->data(), pristine_->data(), output().size());
  } else {
    upload(output_);
  }
}

Judgement Workspace::judge_output(std::uint64_t digest) {
  if (const auto known = accepted_.find(digest); known != accepted_.end()) return known->second;
  Judgement judgement = judge(operands_[output_].name, download_output(), expected_, poison_);
  if (judgement.findings.empty()) accepted_.emplace(digest, judgement);
  return judgement;
}

std::vector<Finding> Workspace::check_surroundings() {
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (buffers_[i] == nullptr) continue;
    if (std::optional<Finding> damage = buffers_[i]->check_guards()) findings.push_back(*damage);
    if (i == output_ || device_.digest(buffers_[i]->bytes()) == input_digests_[i]) continue;

    const Array now = download(i);
    const auto changed = std::ranges::mismatch(now.bytes(), inputs_[i].bytes()).in1;
    if (changed == now.bytes().end()) throw std::logic_error("device and host digests disagree");
    const std::size_t at = (changed - now.bytes().begin()) / now.dtype().size;
    findings.push_back({FindingKind::input_modified,
                        fmt::format("{}{} was {} before the launch and is {} after it",
                                    operands_[i].name, coordinate_text(now.shape(), at),
                                    element_text(inputs_[i], at), element_text(now, at))});
    upload(i);
  }
  return findings;
}

Array Workspace::download(std::size_t operand) {
  Array array(operands_[operand].dtype, operands_[operand].shape);
  device_.copy(array.bytes().data(), buffers_[operand]->data(), array.bytes().size());
  return array;
}

void Workspace::upload(std::size_t operand) {
  const std::span<const std::byte> bytes = inputs_[operand].bytes();
  device_.copy(buffers_[operand]->data(), bytes.data(), bytes.size());
}

}  // namespace kstudy
