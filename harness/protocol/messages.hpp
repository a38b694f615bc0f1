// What `kstudy` and a worker say to each other: one JSON object a line, over a socket of their own,
// since variants may print. Both come from one build, so the form is no public promise.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

inline constexpr int worker_socket = 3;

// The name of each timed case's ceiling among its results.
inline constexpr const char* ceiling_name = "ceiling";

struct VariantListing {
  std::string name{};
  std::string description{};
  Role role = Role::variant;
  std::string configuration_of{};
  Macros macros{};
};

struct StudyListing {
  std::string name{};
  std::string description{};
  std::string baseline{};
  std::vector<std::string> dtypes{};
  std::vector<std::string> ops{};
  std::vector<std::string> values{};
  std::vector<VariantListing> variants{};
  std::map<std::string, std::string> params{};  // with their descriptions
  bool from_files = false;
};

// One case, and the variants to run on it.
struct Job {
  std::string study{};
  Case problem{};
  std::vector<VariantListing> variants{};
  bool from_file = false;
  bool timed = false;
  bool counted = false;
  bool sampled = false;        // too large to emulate whole
  bool only_failures = false;  // of `check`, where a sample that finds nothing is no verdict
  bool only_ranked = false;    // of `default`, where a sample may not change the verdict
  bool saved = false;          // to --output
};

struct WantCatalog {};
struct WantDevice {};
struct WantPlan {};

struct Catalog {
  std::vector<StudyListing> studies{};
};

struct Plan {
  Environment environment{};
  std::map<std::string, std::string> baselines{};
  std::vector<Job> jobs{};
  std::vector<std::string> warnings{};
};

// From here to Launched, a crash or a hang is this variant's.
struct Launching {
  std::string variant{};
};
struct Launched {};
struct Warning {
  std::string text{};
};
struct Done {};
// A UserError in the worker.
struct Refusal {
  std::string text{};
};

// WantCatalog gets a Catalog, WantDevice gets Done and WantPlan a Plan. A Job gets Launching,
// Launched, Result and Warning as they happen, then Done. Any of them can get a Refusal.
using Message = std::variant<WantCatalog, WantDevice, WantPlan, Job, Catalog, Plan, Launching,
                             Launched, Result, Warning, Done, Refusal>;

// Returns false if the other side has gone.
bool send_message(int socket, const Message& message);
Message parse_message(const std::string& line);

// "mine[ROWS=8,TILE=32]"
std::string tuned_name(const std::string& variant, const Macros& macros);

// A result that names its variant and case, and says nothing else yet.
Result result_for(const Job& job, const VariantListing& variant);

}  // namespace kstudy
