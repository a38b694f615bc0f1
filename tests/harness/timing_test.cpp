#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "harness/timing/clock_watch.hpp"
#include "harness/timing/interleave.hpp"
#include "harness/timing/samples.hpp"

using namespace kstudy;

TEST_CASE("of 25 samples the 8th and the 18th bound the median, as the sign test's table has it") {
  std::vector<double> samples(25);
  std::iota(samples.rbegin(), samples.rend(), 1);
  const Timing timing = summarize(samples, 26000);
  CHECK(timing.median_us == 13);
  CHECK(timing.low_us == 8);
  CHECK(timing.high_us == 18);
  CHECK(timing.gb_per_s == 2);
  CHECK(timing.samples_us == samples);
  CHECK(is_noisy(timing));
  CHECK_FALSE(is_settled(timing));
}

TEST_CASE("one outlier neither moves the median nor makes it noisy") {
  std::vector<double> samples(25, 100);
  samples[3] = 5000;
  CHECK(summarize(samples, 0).median_us == 100);
  CHECK(is_settled(summarize(samples, 0)));
  CHECK_FALSE(is_noisy(summarize(samples, 0)));
}

TEST_CASE("contestants take turns, and steady ones stop at the fewest samples") {
  std::string order;
  const std::vector<TakeSample> contestants{[&] { return order += 'a', 10.0; },
                                            [&] { return order += 'b', 20.0; }};
  const auto samples = interleave(contestants, [] {}, {.budget_seconds = 1e9});
  CHECK(samples[0] == std::vector<double>(25, 10));
  CHECK(samples[1] == std::vector<double>(25, 20));
  for (std::size_t i = 0; i < order.size(); i += 2) CHECK(order[i] != order[i + 1]);
}

TEST_CASE("an unsteady contestant keeps all sampling up to the limit, and a failed one drops out") {
  double drifting = 10;
  int left = 3;
  const std::vector<TakeSample> contestants{
      [] { return 10.0; }, [&] { return ++drifting; },
      [&] { return left-- > 0 ? std::optional(1.0) : std::nullopt; }};
  const auto samples = interleave(contestants, [] {}, {.most = 60, .budget_seconds = 1e9});
  CHECK(samples[0].size() == 60);
  CHECK(samples[1].size() == 60);
  CHECK(samples[2].size() == 3);
}

TEST_CASE("a contestant over its time budget stops early") {
  const std::vector<TakeSample> contestants{[] { return 10.0; }};
  CHECK(interleave(contestants, [] {}, {.budget_seconds = -1, .fewest_when_slow = 4})[0].size() ==
        4);
}

TEST_CASE("a clear loser of a race stops early, and a near one and an outsider do not") {
  int left = 3;
  const std::vector<TakeSample> contestants{
      [] { return 100.0; }, [] { return 102.0; }, [] { return 200.0; }, [] { return 300.0; },
      [&] { return left-- > 0 ? std::optional(1.0) : std::nullopt; }};
  const auto samples =
      interleave(contestants, [] {}, {.budget_seconds = 1e9, .races = {"a", "a", "a", "", "a"}});
  std::vector<std::size_t> counts;
  std::ranges::transform(samples, std::back_inserter(counts), std::ranges::size);
  CHECK(counts == std::vector<std::size_t>{25, 25, 9, 25, 3});
}

TEST_CASE("a clock that falls between cases is reported, and one bad reading is not") {
  ClockWatch watch;
  for (const double rate : {100, 100, 100, 50, 100, 100, 100, 100}) watch.add(rate);
  CHECK_FALSE(watch.finish_case());
  for (int i = 0; i < 8; ++i) watch.add(80);
  CHECK(watch.finish_case().value_or(0) == doctest::Approx(0.2));
}
