// One reason why a kernel is wrong, and the places in the source that it is about.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kstudy {

enum class FindingKind {
  wrong_result,
  unwritten_output,
  input_modified,
  out_of_bounds,
  misaligned,
  race,
  uninitialized_read,
  divergent_barrier,
  inactive_lane,
  launch_error,
  nondeterministic,
  untimed_work,
  crash,
  timeout,
  index_overflow,
};

// In the order of the enumeration.
inline constexpr std::array<std::string_view, 15> finding_kind_names{"wrong_result",
                                                                     "unwritten_output",
                                                                     "input_modified",
                                                                     "out_of_bounds",
                                                                     "misaligned",
                                                                     "race",
                                                                     "uninitialized_read",
                                                                     "divergent_barrier",
                                                                     "inactive_lane",
                                                                     "launch_error",
                                                                     "nondeterministic",
                                                                     "untimed_work",
                                                                     "crash",
                                                                     "timeout",
                                                                     "index_overflow"};
static_assert(finding_kind_names.size() ==
              static_cast<std::size_t>(FindingKind::index_overflow) + 1);

constexpr std::string_view name_of(FindingKind kind) {
  return finding_kind_names[static_cast<std::size_t>(kind)];
}

// One or two sentences on what most often mends a finding of this kind.
std::string_view usual_fix(FindingKind kind);

struct SourceLine {
  std::string file{};
  int line = 0;
  std::string text{};  // the line itself, so that a report needs no source tree
};

// One access or call that a finding is about.
struct Site {
  SourceLine source{};
  std::vector<unsigned> block{};      // x, y, z; empty for host code
  std::vector<unsigned> thread{};     // likewise
  int column = 0;                     // 0 where unknown
  std::vector<SourceLine> callers{};  // the calls that led here, innermost first
};

struct Finding {
  FindingKind kind = FindingKind::wrong_result;
  std::string message{};      // complete in itself: it names the lines, block and thread too
  std::vector<Site> sites{};  // two for a race, and for an undefined value and its use
};

}  // namespace kstudy
