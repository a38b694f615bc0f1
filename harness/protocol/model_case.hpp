// A case small enough to emulate quickly that stands in for a large one.
#pragma once

#include <kstudy/case.hpp>

#include <algorithm>
#include <cmath>

namespace kstudy {

// Keeps short sides, and of long ones the remainder by 32: a kernel sees the same narrowness,
// ragged edge tiles and row alignment.
inline Case model_case(Case problem) {
  constexpr std::uint64_t target_elements = 65536;
  if (element_count(problem.shape) <= 2 * target_elements) return problem;

  std::vector<std::uint64_t*> shortest_first;
  shortest_first.reserve(problem.shape.size());
  for (std::uint64_t& side : problem.shape) shortest_first.push_back(&side);
  std::ranges::stable_sort(shortest_first, {}, [](const std::uint64_t* side) { return *side; });

  auto room = static_cast<double>(target_elements);
  auto sides_left = static_cast<double>(shortest_first.size());
  for (std::uint64_t* side : shortest_first) {
    const double fair_share = std::pow(room, 1 / sides_left--);
    const auto tiles = static_cast<std::uint64_t>(std::max(1.0, std::round(fair_share / 32)));
    *side = std::min(*side, 32 * tiles + *side % 32);
    room /= static_cast<double>(std::min(*side, 32 * tiles));
  }
  return problem;
}

}  // namespace kstudy
