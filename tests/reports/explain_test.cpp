#include "reports/explain.hpp"

#include <doctest/doctest.h>

#include <set>

namespace {

using namespace kstudy;
using doctest::Contains;

// 1024 threads each move one float, in 32 requests each way.
constexpr Traffic coalesced{.requests = 32, .sectors = 128, .ideal_sectors = 128};
constexpr Traffic strided{.requests = 32, .sectors = 1024, .ideal_sectors = 128};
constexpr Counts conflicts{.shared_requests = 32, .bank_conflicts = 992, .worst_bank_conflict = 32};

Bottleneck at_line_14(Limit limit, double us = 100, double figure = 8192) {
  return {limit, us, {"k.hip", 14}, "buffer `out`", 4, 256, figure};
}

Result counted(const Counts& line_14, std::vector<Bottleneck> bottlenecks) {
  return {.counters = Counters{.total = line_14,
                               .lines = {{{"k.hip", 14}, line_14}},
                               .launches = 1,
                               .threads = 1024,
                               .bytes_needed = 8192,
                               .modelled_cost = 3 + bottlenecks[0].us,
                               .bottlenecks = std::move(bottlenecks)}};
}

Result scattered() { return counted({.stores = strided}, {at_line_14(Limit::l2_cache)}); }

doctest::String sentence(Result result, double us = 0, double ceiling_us = 100) {
  if (us > 0) result.timing = Timing{.median_us = us};
  Report report{.results = {std::move(result)}};
  if (us > 0)
    report.results.push_back({.role = Role::ceiling, .timing = Timing{.median_us = ceiling_us}});
  explain(report);
  return report.results[0].explanation.c_str();
}

TEST_CASE("an explanation names the limit, the line, what would be good and the next step") {
  CHECK(sentence(scattered()) ==
        "limited by the L2 cache: line 14 stores touch 32 sectors a request where 4 would do; give "
        "neighbouring lanes neighbouring addresses, through shared memory if need be");
  CHECK(sentence(counted(conflicts, {at_line_14(Limit::banks)})) ==
        Contains("line 14 has 32-way bank conflicts"));
}

TEST_CASE("every limit has a sentence of its own, with the line") {
  std::set<doctest::String> sentences;
  for (std::size_t i = 0; i < limit_names.size(); ++i) {
    const doctest::String text = sentence(counted({.loads = coalesced}, {at_line_14(Limit(i))}));
    CHECK(text == Contains("line 14"));
    CHECK(text == Contains("; "));
    sentences.insert(text);
  }
  CHECK(sentences.size() == limit_names.size());
}

TEST_CASE("extra traffic is blamed on a line and a buffer") {
  const doctest::String text = sentence(counted({}, {at_line_14(Limit::memory, 100, 3 * 8192)}));
  CHECK(text == Contains("3.00x the bytes"));
  CHECK(text == Contains("line 14 (buffer `out`)"));
}

TEST_CASE("a kernel is not told to do what it does already") {
  const Bottleneck extra = at_line_14(Limit::memory, 100, 3 * 8192);
  CHECK(sentence(counted({.stores = strided}, {extra})) == Contains("through a tile"));
  CHECK(sentence(counted({.stores = strided, .shared_requests = 32}, {extra})) ==
        Contains("tile rows of 128 B"));
  CHECK(sentence(counted({.shuffles = 160, .atomics = 32}, {at_line_14(Limit::serial_steps)})) ==
        Contains("a chain of shuffles"));
}

TEST_CASE("idle blocks and idle lanes are named as such") {
  CHECK(sentence(counted({}, {at_line_14(Limit::small_grid, 100, 0.75)})) ==
        Contains("75% find no work"));
  CHECK(sentence(counted({}, {at_line_14(Limit::small_grid, 100, 0)})) ==
        Contains("too small a grid"));
  CHECK(sentence(counted({.loads = coalesced, .active_lanes = 32, .idle_lanes = 96},
                         {at_line_14(Limit::l2_cache)})) == Contains("75% of the lanes sit out"));
}

TEST_CASE("copies are told to overlap until the run takes about half as long as they do") {
  const auto taking = [](double us) {
    Result result = counted({}, {{Limit::host_link, 100}});
    result.counters->modelled_cost = us;
    return sentence(result);
  };
  CHECK(taking(75) == Contains("in more chunks"));
  CHECK(taking(53) == Contains("overlap as they should"));
}

TEST_CASE("behind bare bandwidth, only a limit that is close is named") {
  const auto with_banks = [](double us) {
    Result result = counted(conflicts, {at_line_14(Limit::memory), at_line_14(Limit::banks, us)});
    result.counters->modelled_cost += us / 4;
    return sentence(result);
  };
  CHECK(with_banks(80) == Contains("bank conflicts"));
  CHECK(with_banks(5) == Contains("little is left to gain"));
}

TEST_CASE("bytes that pass the L2 cache once are no fault") {
  const doctest::String text = sentence(
      counted({.stores = coalesced}, {at_line_14(Limit::memory), at_line_14(Limit::l2_cache, 60),
                                      at_line_14(Limit::instructions, 40)}));
  CHECK(text == Contains("the next limit, instructions, takes 40% as long, so little is left"));
}

TEST_CASE("on a small case an explanation blames the launch, and then waste") {
  const Bottleneck grid = at_line_14(Limit::small_grid, 1);
  CHECK(sentence(counted({}, {grid})) == Contains("limited by the launch"));
  CHECK(sentence(counted(conflicts, {grid, at_line_14(Limit::banks, 0.1)})) ==
        Contains("bank conflicts"));
}

TEST_CASE("an explanation does not invent a line where none is known") {
  CHECK(sentence(counted({}, {{Limit::atomics, 100}})) == Contains("an unknown line"));
}

TEST_CASE("a measured time near the ceiling overrules the model") {
  CHECK(sentence(scattered(), 102) == Contains("runs at 98% of the ceiling"));
  CHECK(sentence(scattered(), 500) == Contains("in the model, limited by the L2 cache"));
}

TEST_CASE("without counters an explanation comes from resources and times") {
  CHECK(sentence({.resources = {{.spill_bytes = 96, .occupancy = 1}}}, 200) ==
        Contains("each thread keeps 96 B in local memory"));
  CHECK(sentence({.resources = {{.occupancy = 0.25}}}, 200) == Contains("occupancy is 25%"));
  CHECK(sentence({}, 6, 4) == Contains("launch latency"));
  CHECK(sentence({}, 200) == "runs at 50% of the ceiling");
}

TEST_CASE("an explanation depends on numbers and not on a name") {
  Result named = scattered();
  named.variant = "tuned";
  CHECK(sentence(named) == sentence(scattered()));
}

TEST_CASE("a result that failed or has no numbers gets no explanation") {
  Result failed = scattered();
  failed.status = Status::failed;
  CHECK(sentence(failed) == "");
  CHECK(sentence({}) == "");
}

}  // namespace
