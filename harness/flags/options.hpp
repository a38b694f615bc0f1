// The flags of `kstudy run`. A worker is started with the same ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

struct RunOptions {
  std::vector<std::string> studies{};
  std::vector<std::string> variants{};
  std::vector<std::string> with{};
  std::string baseline{};
  bool sweep = false;

  std::string backend = "auto";
  int device = 0;
  int wave = 0;  // 0: the device's own
  std::string memory = "device";

  std::string suite{};  // empty: `default`, unless --shape or --input gives the cases
  std::vector<Shape> shapes{};
  std::vector<std::string> dtypes{};
  std::vector<std::string> ops{};
  std::vector<std::string> values{};
  std::optional<std::uint64_t> offset{};
  std::optional<std::uint64_t> stagger{};
  std::map<std::string, std::vector<std::string>> params{};
  std::string input{};
  std::string output{};
  std::uint64_t seed = 1;
  std::optional<Shard> shard{};

  std::string cache = "cold";
  bool no_timing = false;
  bool once = false;
  bool emulate = false;
  std::optional<double> timeout{};
  std::uint64_t max_elements = std::uint64_t{1} << 25;
  unsigned jobs = 0;  // 0: one a core
  std::string json{};
};

struct WorkerOptions {
  RunOptions run{};
  std::vector<std::string> libraries{};  // what --with compiled
  bool serve = false;                    // take requests from `kstudy`
};

}  // namespace kstudy
