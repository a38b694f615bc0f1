#include "harness/check/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "harness/arrays/digest.hpp"
#include "harness/arrays/element_types.hpp"
#include "harness/arrays/elements.hpp"
#include "harness/check/tolerance.hpp"

namespace kstudy {
namespace {

bool is_pinned(const Case& problem, const Operand& operand) {
  return operand.placement == Placement::host || problem.memory == "pinned";
}

}  // namespace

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
    if (!is_written(operand)) continue;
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

bool is_written(const Operand& operand) {
  return operand.access != Access::input && operand.placement != Placement::parameter;
}

std::unique_ptr<GuardedBuffer> make_buffer(Device& device, const Case& problem,
                                           const Operand& operand, std::size_t number) {
  const std::size_t size = dtype_named(operand.dtype).size;
  const std::size_t offset = problem.offset + number * problem.stagger;
  return std::make_unique<GuardedBuffer>(device, operand.name, element_count(operand.shape) * size,
                                         offset * size, is_pinned(problem, operand));
}

Workspace::Workspace(Device& device, const Study& study, Case problem)
    : device_(device),
      study_(study),
      case_(std::move(problem)),
      operands_(study.operands(case_)),
      names_(case_, operands_, inputs_) {
  const auto written = std::ranges::count_if(operands_, is_written);
  if (written == 0 || (written > 1 && !study.references)) {
    throw std::logic_error(
        "study " + study.name +
        " must have one output or in-place operand, or several and `references`");
  }
  for (const Operand& operand : operands_) {
    if (is_written(operand)) outputs_.push_back({inputs_.size()});
    inputs_.push_back(operand.access == Access::output ? Array()
                                                       : Array(operand.dtype, operand.shape));
    if (operand.placement == Placement::parameter) {
      buffers_.emplace_back();
      pointers_.push_back(inputs_.back().bytes().data());
      continue;
    }
    buffers_.push_back(make_buffer(device, case_, operand, buffers_.size()));
    pointers_.push_back(buffers_.back()->data());
    if (operand.access == Access::in_place && !is_pinned(case_, operand) &&
        device.timer() != nullptr) {
      outputs_.back().pristine = std::make_unique<GuardedBuffer>(
          device, "a saved input", buffers_.back()->bytes().size(), 0, false);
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
  for (Output& output : outputs_) {
    const std::span<const std::byte> bytes = buffers_[output.operand]->bytes();
    if (output.pristine) device_.copy(output.pristine->data(), bytes.data(), bytes.size());
    output.expected = {};  // frees the last one before the next is made
  }
  accepted_.clear();
  take_references(loaded);
}

void Workspace::take_references(const Case& loaded) {
  if (!study_.references) {
    outputs_.front().expected = study_.reference(loaded, inputs_);
    return;
  }
  Outputs all = study_.references(loaded, {operands_, inputs_});
  for (Output& output : outputs_) {
    const std::string& name = operands_[output.operand].name;
    auto found = all.extract(name);
    if (!found) throw std::logic_error("study " + study_.name + " has no reference for " + name);
    output.expected = std::move(found.mapped());
  }
  if (all.empty()) return;
  throw std::logic_error(fmt::format("study {} has a reference for {}, which is not an output",
                                     study_.name, all.begin()->first));
}

std::string Workspace::tolerances() const {
  std::map<std::string, std::vector<std::string>> names_by_rule;
  for (const Output& output : outputs_) {
    const auto* close = std::get_if<Close>(&output.expected);
    if (close == nullptr) continue;
    const Operand& operand = operands_[output.operand];
    const Dtype& dtype = dtype_named(operand.dtype);
    const std::string rule =
        is_integer(dtype) ? "exactly" : "with " + Tolerance(*close, dtype).text();
    names_by_rule[rule].push_back(operand.name);
  }
  std::vector<std::string> parts;
  parts.reserve(names_by_rule.size());
  for (const auto& [rule, names] : names_by_rule) {
    parts.push_back(fmt::format("{} checked {}", fmt::join(names, ", "), rule));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<std::string> Workspace::warnings() const {
  std::vector<std::string> warnings;
  for (const Output& output : outputs_) {
    const auto* close = std::get_if<Close>(&output.expected);
    if (close == nullptr) continue;
    const Operand& operand = operands_[output.operand];
    const Tolerance tolerance(*close, dtype_named(operand.dtype));
    if (!tolerance.passes_zeros(close->values)) continue;
    warnings.push_back(fmt::format("the tolerance of {}, {}, is so loose that all zeros would pass",
                                   operand.name, tolerance.text()));
  }
  return warnings;
}

bool Workspace::has_special_floats() const {
  return std::ranges::any_of(inputs_, kstudy::has_special_floats);
}

std::vector<std::span<const std::byte>> Workspace::output_bytes() const {
  std::vector<std::span<const std::byte>> spans;
  spans.reserve(outputs_.size());
  for (const Output& output : outputs_) spans.push_back(buffers_[output.operand]->bytes());
  return spans;
}

void Workspace::reset_outputs(std::byte poison) {
  poison_ = poison;
  for (const Output& output : outputs_) {
    const GuardedBuffer& buffer = *buffers_[output.operand];
    if (operands_[output.operand].access == Access::output) {
      device_.fill(buffer.data(), poison, buffer.bytes().size());
    } else if (output.pristine) {
      device_.copy(buffer.data(), output.pristine->data(), buffer.bytes().size());
    } else {
      upload(output.operand);
    }
  }
}

std::uint64_t Workspace::digest_outputs() {
  const std::vector<std::span<const std::byte>> spans = output_bytes();
  std::uint64_t digest = device_.digest(spans.front());
  for (const auto& bytes : std::span(spans).subspan(1))
    digest = digest_term(device_.digest(bytes), digest);
  return digest;
}

// Piece by piece, since fresh memory for a whole copy costs more than the comparison.
bool Workspace::is_large_and_exact(const Output& output) {
  constexpr std::size_t piece_bytes = 1 << 20;
  const auto* exact = std::get_if<ExactBits>(&output.expected);
  const std::span<const std::byte> actual = buffers_[output.operand]->bytes();
  if (exact == nullptr || actual.size() <= piece_bytes ||
      exact->values.bytes().size() != actual.size() ||
      exact->values.dtype().name != operands_[output.operand].dtype) {
    return false;
  }
  std::vector<std::byte> piece(piece_bytes);
  for (std::size_t at = 0; at < actual.size(); at += piece_bytes) {
    const std::size_t count = std::min(piece_bytes, actual.size() - at);
    device_.copy(piece.data(), &actual[at], count);
    if (std::memcmp(piece.data(), &exact->values.bytes()[at], count) != 0) return false;
  }
  return true;
}

Judgement Workspace::judge_outputs(std::uint64_t digest) {
  if (const auto known = accepted_.find(digest); known != accepted_.end()) return known->second;
  Judgement all;
  for (const Output& output : outputs_) {
    if (is_large_and_exact(output)) continue;
    const Operand& operand = operands_[output.operand];
    const auto poison = operand.access == Access::output ? std::optional(poison_) : std::nullopt;
    const Judgement one = judge(operand.name, download(output.operand), output.expected, poison);
    all.findings.insert(all.findings.end(), one.findings.begin(), one.findings.end());
    if (one.error) all.error = nearer_its_bound(all.error.value_or(*one.error), *one.error);
    if (outputs_.size() == 1) all.value = one.value;
  }
  if (all.findings.empty()) accepted_.emplace(digest, all);
  return all;
}

std::vector<NamedArray> Workspace::download_outputs() {
  std::vector<NamedArray> arrays;
  arrays.reserve(outputs_.size());
  for (const Output& output : outputs_) {
    arrays.push_back({operands_[output.operand].name, download(output.operand)});
  }
  return arrays;
}

std::vector<Finding> Workspace::check_surroundings() {
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (buffers_[i] == nullptr) continue;
    if (std::optional<Finding> damage = buffers_[i]->check_guards()) findings.push_back(*damage);
    if (is_written(operands_[i]) || device_.digest(buffers_[i]->bytes()) == input_digests_[i])
      continue;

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
