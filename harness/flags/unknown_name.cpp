#include "harness/flags/unknown_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "base/user_error.hpp"

namespace kstudy {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// Two neighbouring letters swapped count as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string> known) {
  const std::string start = fmt::format("unknown {} '{}'", kind, name);
  if (known.empty()) return start + "; what was selected has none";
  const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (2 * distance(nearest) <= std::max(name.size(), nearest.size())) {
    return fmt::format("{}; did you mean '{}'?", start, nearest);
  }
  std::vector<std::string> choices;
  for (const std::string& choice : known) {
    if (std::ranges::count(choices, choice) == 0) choices.push_back(choice);
  }
  return fmt::format("{}; the choices are {}", start, fmt::join(choices, ", "));
}

void require_known(std::string_view kind, std::string_view name,
                   std::span<const std::string> known) {
  if (std::ranges::count(known, name) == 0) throw UserError(unknown_name(kind, name, known));
}

}  // namespace kstudy
