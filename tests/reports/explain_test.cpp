#include "reports/explain.hpp"

#include <doctest/doctest.h>

namespace {

using namespace kstudy;

// 1024 threads each move one float, in 32 requests each way.
constexpr Traffic coalesced{.requests = 32, .sectors = 128, .ideal_sectors = 128};
constexpr Traffic strided{.requests = 32, .sectors = 1024, .ideal_sectors = 128};

// Loads on line 13, stores on line 14 and `more` on line 20.
Result counted(Traffic loads, Traffic stores, Counts more = {}) {
  Counts total = more;
  total.loads = loads;
  total.stores = stores;
  return {.counters = Counters{.total = total,
                               .lines = {{{"k.hip", 13}, {.loads = loads}},
                                         {{"k.hip", 14}, {.stores = stores}},
                                         {{"k.hip", 20}, more}},
                               .launches = 1,
                               .threads = 1024,
                               .bytes_needed = 8192}};
}

std::string sentence(Result result, double us = 0, double ceiling_us = 100) {
  if (us > 0) result.timing = Timing{.median_us = us};
  Report report{.results = {std::move(result)}};
  if (us > 0)
    report.results.push_back({.role = Role::ceiling, .timing = Timing{.median_us = ceiling_us}});
  explain(report);
  return report.results[0].explanation;
}

TEST_CASE("an explanation names the line whose accesses are scattered") {
  CHECK(sentence(counted(coalesced, strided)) ==
        "line 14 stores touch 32 sectors a request where 4 would do");
  CHECK(sentence(counted(strided, coalesced)) ==
        "line 13 loads touch 32 sectors a request where 4 would do");
}

TEST_CASE("an explanation does not invent a line where none is known") {
  const Counts counts{.loads = coalesced, .stores = coalesced, .atomics = 1024};
  const Result result{.counters = Counters{.total = counts,
                                           .lines = {{{}, counts}},
                                           .launches = 1,
                                           .threads = 1024,
                                           .bytes_needed = 8192}};
  CHECK(sentence(result) == "threads do an atomic for every 8 B of data, as at an unknown line");
}

TEST_CASE("an explanation names the dearest of several costs") {
  const Counts conflicts{.bank_conflicts = 32 * 31, .worst_bank_conflict = 32, .barriers = 32};
  CHECK(sentence(counted(coalesced, coalesced, conflicts)) ==
        "line 20 has 32-way bank conflicts in shared memory");
  CHECK(sentence(counted(coalesced, coalesced, {.barriers = 32, .atomics = 1024})) ==
        "threads do an atomic for every 8 B of data, as at line 20");
  CHECK(sentence(counted(coalesced, coalesced, {.active_lanes = 1024, .idle_lanes = 3072})) ==
        "line 20 runs with 75% of its lanes idle");
}

TEST_CASE("an explanation does not blame a cost that is negligible") {
  CHECK(sentence(counted(coalesced, coalesced, {.atomics = 1})).starts_with("little waste"));
}

TEST_CASE("a measured time near the ceiling overrules the model") {
  CHECK(sentence(counted(coalesced, strided), 102).starts_with("runs at 98% of the ceiling"));
  CHECK(sentence(counted(coalesced, strided), 500).starts_with("line 14 stores"));
}

TEST_CASE("without counters an explanation comes from resources and times") {
  CHECK(sentence({.resources = {{.spill_bytes = 96, .occupancy = 1}}}, 200)
            .starts_with("each thread keeps 96 B in local memory"));
  CHECK(sentence({.resources = {{.occupancy = 0.25}}}, 200).starts_with("occupancy is 25%"));
  CHECK(sentence({}, 6, 4).starts_with("launch latency"));
  CHECK(sentence({}, 200) == "runs at 50% of the ceiling");
}

TEST_CASE("an explanation depends on numbers and not on a name") {
  Result named = counted(coalesced, strided);
  named.variant = "tuned";
  CHECK(sentence(named) == sentence(counted(coalesced, strided)));
}

TEST_CASE("a result that failed or has no numbers gets no explanation") {
  Result failed = counted(coalesced, strided);
  failed.status = Status::failed;
  CHECK(sentence(failed).empty());
  CHECK(sentence({}).empty());
}

}  // namespace
