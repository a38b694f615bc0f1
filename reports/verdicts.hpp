// What a study's many cases say about each variant, in few lines.
#pragma once

#include <string>
#include <vector>

#include "reports/document.hpp"
#include "reports/ranking.hpp"

namespace kstudy {

struct Tally {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  std::size_t sampled = 0;  // of those that passed

  void add(const Result& result);
};

Tally tally(const Report& report);

// A row a variant: how many cases it passed, and the sentence that explains its speed.
Table verdict_table(const RankedStudy& study);

// Whether the variants' outputs agree bit for bit; "" if no case has two to compare.
std::string agreement_line(const RankedStudy& study);

// Each one-element output, and who gave it if they differ.
std::vector<std::string> output_lines(const RankedCase& ranked);

// Each distinct note, and each distinct reason for a skip, with the variants that it concerns.
std::vector<std::string> note_lines(const RankedStudy& study);
std::vector<std::string> skip_lines(const RankedStudy& study);

// A variant's failed results, with the first of each combination of finding kinds at the front.
struct Failures {
  std::string variant{};
  std::vector<const Result*> results{};
  std::size_t distinct = 0;
};

std::vector<Failures> failures_of(const RankedStudy& study);

// "file:line:column: error: KIND: message", as editors and CI read it; with no line to name, from
// KIND.
std::string diagnostic_line(const Finding& finding);

// The source lines that a finding is about, each as "file:line: text" and followed by its callers.
std::string source_lines(const Finding& finding);

}  // namespace kstudy
