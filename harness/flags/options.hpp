// The flags of `kstudy run`. A worker is started with the same ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

// The user's files, and how to compile them.
struct CompileOptions {
  std::vector<std::string> with{};
  std::vector<std::string> include_folders{};
  std::vector<std::string> defines{};  // NAME or NAME=VALUE
  std::string standard{};              // empty: that of the built-in variants
};

// A macro of --tune, and the values to try.
struct TunedMacro {
  std::string name{};
  std::vector<std::string> values{};
};

// A compiled user's file, as a worker loads it.
struct Library {
  std::string path{};
  Macros macros{};  // its combination, under --tune
};

struct RunOptions {
  std::vector<std::string> studies{};
  std::vector<std::string> variants{};
  CompileOptions compile{};
  std::vector<TunedMacro> tune{};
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
  std::vector<std::string> inputs{};
  std::vector<std::string> expected{};
  std::optional<double> rtol{};
  std::optional<double> atol{};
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

  bool has_files() const { return !inputs.empty() || !expected.empty(); }
  std::vector<int> emulated_waves() const {
    return wave != 0 ? std::vector{wave} : suite == "check" ? std::vector{32, 64} : std::vector{32};
  }
};

struct WorkerOptions {
  RunOptions run{};
  std::vector<Library> libraries{};
  bool serve = false;  // take requests from `kstudy`
};

}  // namespace kstudy
