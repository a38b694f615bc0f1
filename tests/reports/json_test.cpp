#include "reports/json.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace {

using namespace kstudy;
using Json = nlohmann::json;

TEST_CASE("every member of a result survives being read and written") {
  const Json saved = Json::parse(R"({
    "study": "reduction", "variant": "tuned<8>", "configuration_of": "tuned", "role": "vendor",
    "description": "d", "status": "failed", "reason": "r", "note": "n", "output_digest": "ab",
    "case": {"id": "7x3/f16/max/special/offset1/wave64/pinned/hot", "shape": [7, 3], "dtype": "f16",
             "op": "max", "values": "special", "offset": 1, "wave": 64, "memory": "pinned",
             "cache": "hot"},
    "output_value": "21", "error": {"absolute": 1.5e-9, "bound": 0.25}, "repeat": "kstudy run",
    "findings": [{"kind": "race", "message": "m", "sites": [
      {"file": "a.hip", "line": 3, "text": "t", "block": [1, 2, 3], "thread": [4, 5, 6]}]}],
    "timing": {"median_us": 1346.112, "low_us": 1345.5, "high_us": 1347.5, "gb_per_s": 3190.64,
               "samples_us": [4.608, 1346.112]},
    "counters": {
      "shape": [4, 2], "load_sectors_per_request": 4, "store_sectors_per_request": 32,
      "worst_bank_conflict": 2, "modelled_cost": 12.5, "bytes_needed": 64, "bytes_moved": 3333,
      "bytes_copied": 5, "launches": 6, "threads": 7, "load_requests": 2, "load_sectors": 8,
      "load_ideal_sectors": 7, "store_requests": 3, "store_sectors": 96, "store_ideal_sectors": 12,
      "shared_requests": 13, "bank_conflicts": 14, "barriers": 15, "shuffles": 16, "atomics": 17,
      "active_lanes": 18, "idle_lanes": 19,
      "lines": [{"file": "a.hip", "line": 9, "text": "t", "atomics": 17, "worst_bank_conflict": 2}]},
    "resources": [{"kernel": "k", "registers": 32, "shared_bytes": 4224, "spill_bytes": 8,
                   "block_threads": 256, "occupancy": 0.75, "launches": 3}],
    "scratch_bytes": 9007199254740993, "explanation": "e", "part": 2})");
  const auto result = saved.get<Result>();
  CHECK(result.saved_case_id.empty());
  CHECK(Json::diff(saved, result).dump() == "[]");
}

TEST_CASE("every member of an environment survives being read and written") {
  const Json saved = Json::parse(R"({
    "backend": "amd", "device": "a", "architecture": "b", "driver": "c", "runtime": "d",
    "compute_units": 1, "cache_bytes": 2, "pin_gb_per_s": 3.5, "host_compiler": "e",
    "device_compiler": "f", "flags": "g", "version": "h", "commit": "i", "date": "j", "command": "k",
    "suite": "l", "seed": 18446744073709551615, "shard": {"index": 2, "count": 3},
    "interrupted": true})");
  CHECK(Json::diff(saved, saved.get<Environment>()).dump() == "[]");
}

TEST_CASE("invalid UTF-8 and numbers that are not finite leave the report readable") {
  const Result odd{.description = "caf\xe9 \xc2\xb5",
                   .error = MeasuredError{HUGE_VAL, std::nan("")}};
  CHECK_NOTHROW(Json(odd).dump());
  const Json saved = Json::parse(
      report_json({.baselines = {{"\xff", "\xff"}}, .warnings = {"\xff"}, .results = {odd}}));
  const auto again = saved.at("results").at(0).get<Result>();
  CHECK(again.description == "caf\uFFFD µ");
  CHECK(std::isnan(again.error.value_or(MeasuredError{}).absolute));
}

TEST_CASE("a saved time has no more digits than were measured, and its samples take one line") {
  const Timing timing{.median_us = 1, .samples_us = {1000.0 * 0.004608F, 1000.0 * 1.346112F}};
  const std::string saved = report_json({.results = {{.timing = timing}}});
  CHECK(saved.find(R"("samples_us": [4.608,1346.112])") != std::string::npos);
}

}  // namespace
