// The timed half of the worker's loop, which the emulator never reaches, on a stand-in device.
#include "harness/worker/job_runner.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>

#include "harness/arrays/digest.hpp"

using namespace kstudy;

namespace {

int timed_launches = 0;

struct IdleCeiling : CeilingRun {
  void launch(unsigned /*way*/) override {}
  bool verify() override { return true; }
};

// Host memory, on which a launch does its work at once and every sample is 4 us.
struct HostDevice : Device, Timer {
  DeviceInfo info() override { return {}; }
  void set_wave_size(int) override {}
  std::byte* allocate(const Allocation& a) override {
    auto* start = new std::byte[a.guard_before + a.bytes + a.guard_after];
    return start + a.guard_before;
  }
  void release(std::byte* base, const Allocation& a) noexcept override {
    delete[] (base - a.guard_before);
  }
  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    std::copy_n(from, bytes, to);
  }
  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    std::fill_n(to, bytes, value);
  }
  std::uint64_t digest(std::span<const std::byte> bytes) override { return host_digest(bytes); }
  Observation observe(const std::function<void()>& launch, const LaunchOptions&) override {
    launch();
    return {};
  }
  Timer* timer() override { return this; }
  double time(const std::function<void()>& launch, bool) override {
    ++timed_launches;
    launch();
    return 4;
  }
  double clock_rate() override { return 1; }
  std::unique_ptr<CeilingRun> ceiling(Ceiling, std::uint64_t, std::uint64_t, bool) override {
    return std::make_unique<IdleCeiling>();
  }
};

// x = -x, in place, on 1000 floats.
void add_study() {
  register_study({.name = "negate",
                  .values = {"random", "ones"},
                  .operands =
                      [](const Case& c) {
                        return std::vector<Operand>{{"x", Access::in_place, "f32", c.shape}};
                      },
                  .fill =
                      [](const Case& c, std::size_t, std::uint64_t seed, Array& x) {
                        fill_with(x, [&](std::size_t i) {
                          return c.values == "ones" ? 1 : random_between(seed, i, 2, 3);
                        });
                      },
                  .reference = [](const Case& c, std::span<const Array> in) -> Expected {
                    Array values("f32", c.shape);
                    fill_with(values, [&](std::size_t i) { return -in[0].get(i); });
                    return ExactBits{std::move(values)};
                  },
                  .last_values = [](const Case&) { return "ones"; }});
}

void negate(const Arguments& arguments, const LaunchContext&) {
  for (float& x : std::span(arguments.operand<float>(0), 1000)) x = -x;
}

// The variant's result, then the ceiling's if it was timed.
std::vector<Result> run_timed(const char* name, LaunchFunction launch) {
  [[maybe_unused]] static const bool added = (add_study(), true);
  register_launch(register_variant({"negate", name, ""}), "f32", "", launch);
  timed_launches = 0;
  HostDevice device;
  const RunOptions options;
  std::vector<Result> results;
  UserFiles files(options);
  JobRunner(device, options, files, [&](const Message& message) {
    if (const auto* result = std::get_if<Result>(&message)) results.push_back(*result);
  }).run({.study = "negate", .problem = {{1000}, "f32"}, .variants = {{name}}, .timed = true});
  return results;
}

void check_failed_as(const Result& result, FindingKind kind, std::string_view when) {
  CHECK(result.status == Status::failed);
  CHECK_FALSE(result.timing);
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings[0].kind == kind);
  CHECK(result.findings[0].message.find(when) != std::string::npos);
}

}  // namespace

TEST_CASE("an in-place operand is restored for each timed launch, and counts twice in GB/s") {
  const std::vector<Result> results = run_timed("right", negate);
  REQUIRE(results.size() == 2);
  CHECK(results[0].status == Status::passed);
  CHECK(results[0].timing.value_or(Timing{}).gb_per_s == 2);  // 8000 bytes in 4 us
  CHECK(results[1].role == Role::ceiling);
}

TEST_CASE("a variant that is wrong in a single timed launch fails, and has no timing") {
  const auto idle_once = [](const Arguments& arguments, const LaunchContext& context) {
    static bool idled = false;
    if (timed_launches < 10 || std::exchange(idled, true)) negate(arguments, context);
  };
  check_failed_as(run_timed("idle_once", idle_once)[0], FindingKind::wrong_result, "timed launch");
}

TEST_CASE("a variant that replays its answer while timed fails on the fresh input afterwards") {
  const auto replay = [](const Arguments& arguments, const LaunchContext& context) {
    static std::vector<float> answer(1000);
    if (timed_launches > 0) {
      std::ranges::copy(answer, arguments.operand<float>(0));
    } else {
      negate(arguments, context);
      std::copy_n(arguments.operand<float>(0), 1000, answer.begin());
    }
  };
  check_failed_as(run_timed("replay", replay)[0], FindingKind::wrong_result, "after timing");
}

TEST_CASE("the last launch, and no timed one, gets the study's last values") {
  const auto keep_ones = [](const Arguments& arguments, const LaunchContext& context) {
    if (*arguments.operand<float>(0) != 1) negate(arguments, context);
  };
  check_failed_as(run_timed("keep_ones", keep_ones)[0], FindingKind::wrong_result,
                  "of the kind ones, after timing");
}

TEST_CASE("a write just past a buffer is found by its guard") {
  const auto overrun = [](const Arguments& arguments, const LaunchContext& context) {
    negate(arguments, context);
    arguments.operand<float>(0)[1000] = 0;
  };
  check_failed_as(run_timed("overrun", overrun)[0], FindingKind::out_of_bounds, "byte 4000 of x");
}

TEST_CASE("scratch is zeroed once, and kept between launches") {
  static int last_count = 0;
  const auto count_launches = [](const Arguments& arguments, const LaunchContext& context) {
    int& count = *static_cast<int*>(context.next_scratch(context.owner, sizeof(int)));
    CHECK(count++ == last_count++);
    negate(arguments, context);
  };
  CHECK(run_timed("count_launches", count_launches)[0].scratch_bytes == sizeof(int));
}
