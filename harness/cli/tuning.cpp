#include "harness/cli/tuning.hpp"

#include <fmt/core.h>

#include <map>

#include "reports/wording.hpp"

namespace kstudy {

std::vector<Macros> combinations_of(const std::vector<TunedMacro>& tune) {
  constexpr std::size_t most = 4096;
  std::vector<Macros> all(1);
  for (const TunedMacro& macro : tune) {
    if (all.size() * macro.values.size() > most) {
      throw UserError(
          fmt::format("--tune asks for more than {} combinations; shorten a list", most));
    }
    std::vector<Macros> longer;
    for (const Macros& macros : all) {
      for (const std::string& value : macro.values) longer.emplace_back(macros)[macro.name] = value;
    }
    all = longer;
  }
  return all;
}

std::optional<std::string> ruling_in(std::string_view messages) {
  // As g++ and nvcc, an older clang, ptxas and AMD's code generator word it.
  constexpr const char* signs[] = {"static assertion failed", "static_assert failed",
                                   "uses too much", "exceeds limit", "limit exceeded"};
  for (std::string_view line : lines_of(messages)) {
    const std::size_t error = line.find("error");
    if (error == line.npos) continue;
    for (const char* sign : signs) {
      if (line.find(sign, error) == line.npos) continue;
      line.remove_prefix(std::min(line.size(), line.find(": ", error) + 2));
      return std::string(line);
    }
  }
  return std::nullopt;
}

void add_ruled_out(JobOutcome& outcome, std::span<const Job> parts,
                   const std::vector<RuledOut>& ruled_out) {
  if (parts.front().only_failures) return;
  std::map<std::string, VariantListing> tuned;
  for (const Job& part : parts) {
    for (const VariantListing& variant : part.variants) {
      if (!variant.macros.empty()) tuned.emplace(variant.configuration_of, variant);
    }
  }
  for (auto& [name, variant] : tuned) {
    for (const RuledOut& combination : ruled_out) {
      variant.macros = combination.macros;
      variant.name = tuned_name(name, variant.macros);
      Result& result = outcome.results.emplace_back(result_for(parts.front(), variant));
      result.status = Status::skipped;
      result.reason = std::string(ruled_out_prefix) + combination.reason;
    }
  }
}

std::vector<Job> split_by_variants(const std::vector<Job>& jobs, std::size_t parts) {
  std::vector<Job> pieces;
  for (const Job& job : jobs) {
    const auto cut = [&](std::size_t part) {
      return job.variants.begin() + static_cast<std::ptrdiff_t>(job.variants.size() * part / parts);
    };
    for (std::size_t part = 0; part < parts; ++part) {
      pieces.emplace_back(job).variants.assign(cut(part), cut(part + 1));
    }
  }
  return pieces;
}

}  // namespace kstudy
