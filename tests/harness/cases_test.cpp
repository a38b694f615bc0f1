#include "harness/worker/cases.hpp"

#include <doctest/doctest.h>

#include <stdexcept>

using namespace kstudy;

namespace {

using Ids = std::vector<std::string>;

// `axis` counts from the end if it is negative, and is the last by default.
void normalize(Case& c) {
  std::string& text = c.params.try_emplace("axis", "-1").first->second;
  const auto rank = static_cast<std::int64_t>(c.shape.size());
  const std::int64_t axis = parse_integers("axis", text).at(0);
  if (axis >= rank) throw std::invalid_argument("there is no axis " + text);
  text = std::to_string(axis < 0 ? axis + rank : axis);
}

// Each id up to its kind of values.
Ids cases_for(const RunOptions& options) {
  const Study study{
      .name = "scan",
      .rank = any_rank,
      .dtypes = {"i32", "f32"},
      .ops = {"max", "sum"},
      .suites = {.quick = {{.shape = {5}}, {.shape = {2, 3, 4}, .dtype = "f32", .op = "sum"}}},
      .params = {{"axis", ""}},
      .normalize = normalize};
  Ids ids;
  for (const ChosenCase& chosen : choose_cases(study, options, nullptr, false)) {
    const std::string id = case_id(chosen.problem);
    ids.push_back(id.substr(0, id.find("/random")));
  }
  return ids;
}

}  // namespace

TEST_CASE("a suite's cases default to their study's first type and operation") {
  CHECK(cases_for({}) == Ids{"5/i32/max/axis=0", "2x3x4/f32/sum/axis=2"});
}

TEST_CASE("a parameter is set on the cases of a suite that it fits, and must fit a shape") {
  CHECK(cases_for({.params = {{"axis", {"1"}}}}) == Ids{"2x3x4/f32/sum/axis=1"});
  CHECK_THROWS_AS(cases_for({.params = {{"axis", {"3"}}}}), Misfit);
  CHECK_THROWS_AS(cases_for({.shapes = {{5}, {5, 5}}, .params = {{"axis", {"1"}}}}), Misfit);
  CHECK(cases_for({.shapes = {{7, 8}}, .params = {{"axis", {"-2", "1"}}}}) ==
        Ids{"7x8/i32/max/axis=0", "7x8/i32/max/axis=1"});
}

TEST_CASE("a list of integers is read whole or not at all") {
  CHECK(parse_integers("axes", "0, 2,-1") == std::vector<std::int64_t>{0, 2, -1});
  CHECK(parse_integers("axes", "").empty());
  for (const char* text : {"1,", ",1", "1,,2", "1.5", "1 2", "99999999999999999999"}) {
    CHECK_THROWS_AS(parse_integers("axes", text), std::invalid_argument);
  }
}
