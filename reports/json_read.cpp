#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>

#include "base/user_error.hpp"
#include "reports/counts.hpp"
#include "reports/json.hpp"
#include "reports/names.hpp"

namespace kstudy {
namespace {

using Json = nlohmann::json;

// A value and the way to it, so that an error can say "results[3].case.shape".
struct Node {
  const Json& json;
  const Node* parent = nullptr;
  const char* key = nullptr;  // null for an array's element
  std::size_t index = 0;

  std::string path() const {
    if (parent == nullptr) return {};
    const std::string above = parent->path();
    if (key == nullptr) return fmt::format("{}[{}]", above, index);
    return above.empty() ? key : above + "." + key;
  }

  [[noreturn]] void reject(std::string_view wanted) const {
    const std::string found = json.is_structured() ? std::string("an ") + json.type_name()
                                                   : json.dump(-1, ' ', true).substr(0, 40);
    throw UserError(fmt::format("{} is {}, where {} belongs", path(), found, wanted));
  }

  // Leaves `value` alone, and returns false, if the member is absent.
  template <class T>
  bool optional(const char* name, T& value) const {
    if (!json.is_object()) reject("an object");
    const auto member = json.find(name);
    if (member == json.end() || (member->is_null() && !std::is_floating_point_v<T>)) return false;
    read(Node{*member, this, name}, value);
    return true;
  }

  template <class T>
  void required(const char* name, T& value) const {
    if (!optional(name, value)) throw UserError(Node{json, this, name}.path() + " is missing");
  }
};

void read(const Node& node, std::string& value) {
  if (!node.json.is_string()) node.reject("a string");
  value = node.json.get_ref<const std::string&>();
}

void read(const Node& node, bool& value) {
  if (!node.json.is_boolean()) node.reject("true or false");
  value = node.json.get<bool>();
}

void read(const Node& node, double& value) {
  if (!node.json.is_number() && !node.json.is_null()) node.reject("a number");
  value = node.json.is_null() ? std::nan("") : node.json.get<double>();
}

// Some tools write a whole number back as 32.0.
template <std::integral T>
void read(const Node& node, T& value) {
  const double real = node.json.is_number() ? node.json.get<double>() : -1;
  if (real < 0 || real != std::floor(real)) node.reject("a whole number, 0 or more");
  if ((node.json.is_number_float() && real >= 0x1p64) ||
      node.json.get<std::uint64_t>() > std::uint64_t{std::numeric_limits<T>::max()}) {
    node.reject("a smaller number");
  }
  value = node.json.get<T>();
}

template <class T>
void read(const Node& node, std::optional<T>& value) {
  read(node, value.emplace());
}

template <class T>
void read(const Node& node, std::vector<T>& items) {
  if (!node.json.is_array()) node.reject("an array");
  items.resize(node.json.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    read(Node{node.json[i], &node, nullptr, i}, items[i]);
}

void read(const Node& node, std::map<std::string, std::string>& map) {
  if (!node.json.is_object()) node.reject("an object");
  for (auto member = node.json.begin(); member != node.json.end(); ++member) {
    read(Node{*member, &node, member.key().c_str()}, map[member.key()]);
  }
}

template <class Enum, std::size_t count>
Enum read_name(const Node& node, const std::array<std::string_view, count>& names) {
  std::string name;
  read(node, name);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string choices;
  for (const std::string_view choice : names) (choices += choices.empty() ? "" : "|") += choice;
  node.reject("one of " + choices);
}

void read(const Node& node, Role& role) { role = read_name<Role>(node, role_names); }
void read(const Node& node, Status& status) { status = read_name<Status>(node, status_names); }
void read(const Node& node, FindingKind& kind) {
  kind = read_name<FindingKind>(node, finding_kind_names);
}

void read(const Node& node, Case& problem) {
  node.required("shape", problem.shape);
  node.required("dtype", problem.dtype);
  node.optional("op", problem.op);
  node.optional("values", problem.values);
  node.optional("offset", problem.offset);
  node.optional("stagger", problem.stagger);
  node.optional("params", problem.params);
  node.optional("wave", problem.wave);
  node.optional("memory", problem.memory);
  node.optional("cache", problem.cache);
}

void read(const Node& node, SourceLine& source) {
  node.optional("file", source.file);
  node.optional("line", source.line);
  node.optional("text", source.text);
}

void read(const Node& node, Site& site) {
  read(node, site.source);
  node.optional("block", site.block);
  node.optional("thread", site.thread);
  node.optional("column", site.column);
  node.optional("callers", site.callers);
}

void read(const Node& node, Finding& finding) {
  node.required("kind", finding.kind);
  node.required("message", finding.message);
  node.optional("sites", finding.sites);
}

void read(const Node& node, Timing& timing) {
  node.required("median_us", timing.median_us);
  if (!node.optional("low_us", timing.low_us)) timing.low_us = timing.median_us;
  if (!node.optional("high_us", timing.high_us)) timing.high_us = timing.median_us;
  if (!node.optional("gb_per_s", timing.gb_per_s)) timing.gb_per_s = std::nan("");
  node.optional("samples_us", timing.samples_us);
  std::erase_if(timing.samples_us, [](double sample) { return std::isnan(sample); });
}

void read(const Node& node, Counts& counts) {
  for_each_count(counts, [&](const char* key, std::uint64_t& count) { node.optional(key, count); });
  node.optional("worst_bank_conflict", counts.worst_bank_conflict);
}

void read(const Node& node, LineCounts& line) {
  read(node, line.source);
  read(node, line.counts);
}

void read(const Node& node, Limit& limit) { limit = read_name<Limit>(node, limit_names); }

void read(const Node& node, Bottleneck& bottleneck) {
  read(node, bottleneck.source);
  node.required("limit", bottleneck.limit);
  node.optional("modelled_us", bottleneck.us);
  node.optional("buffer", bottleneck.buffer);
  node.optional("blocks", bottleneck.blocks);
  node.optional("block_threads", bottleneck.block_threads);
  node.optional("figure", bottleneck.figure);
}

void read(const Node& node, Counters& counters) {
  read(node, counters.total);
  node.optional("shape", counters.shape);
  node.optional("lines", counters.lines);
  node.optional("bottlenecks", counters.bottlenecks);
  node.optional("launches", counters.launches);
  node.optional("threads", counters.threads);
  node.optional("bytes_needed", counters.bytes_needed);
  node.optional("bytes_copied", counters.bytes_copied);
  if (!node.optional("modelled_cost", counters.modelled_cost))
    counters.modelled_cost = std::nan("");
  if (!node.json.contains("load_requests")) {
    node.optional("load_sectors_per_request", counters.saved_load_ratio);
    node.optional("store_sectors_per_request", counters.saved_store_ratio);
  }
}

void read(const Node& node, KernelResources& resources) {
  node.optional("kernel", resources.kernel);
  node.optional("registers", resources.registers);
  node.optional("shared_bytes", resources.shared_bytes);
  node.optional("spill_bytes", resources.spill_bytes);
  node.optional("block_threads", resources.block_threads);
  node.optional("occupancy", resources.occupancy);
  node.optional("launches", resources.launches);
}

void read(const Node& node, MeasuredError& error) {
  node.required("absolute", error.absolute);
  node.required("bound", error.bound);
}

void read(const Node& node, Result& result) {
  node.required("study", result.study);
  node.required("variant", result.variant);
  node.required("case", result.problem);
  Node{node.json.at("case"), &node, "case"}.optional("id", result.saved_case_id);
  if (result.saved_case_id == case_id(result.problem)) result.saved_case_id.clear();
  node.required("status", result.status);
  node.optional("configuration_of", result.configuration_of);
  node.optional("macros", result.macros);
  node.optional("role", result.role);
  node.optional("description", result.description);
  node.optional("reason", result.reason);
  node.optional("sampled", result.sampled);
  node.optional("note", result.note);
  node.optional("output_digest", result.output_digest);
  node.optional("output_value", result.output_value);
  node.optional("error", result.error);
  node.optional("findings", result.findings);
  node.optional("repeat", result.repeat);
  node.optional("timing", result.timing);
  node.optional("counters", result.counters);
  node.optional("resources", result.resources);
  node.optional("scratch_bytes", result.scratch_bytes);
  node.optional("explanation", result.explanation);
  node.optional("part", result.part);
}

void read(const Node& node, Shard& shard) {
  node.required("index", shard.index);
  node.required("count", shard.count);
  if (shard.index < 1 || shard.index > shard.count) {
    throw UserError(fmt::format("{} is {}/{}, but shards are numbered from 1 to their count",
                                node.path(), shard.index, shard.count));
  }
}

void read(const Node& node, Environment& environment) {
  node.optional("backend", environment.backend);
  node.optional("device", environment.device);
  node.optional("architecture", environment.architecture);
  node.optional("driver", environment.driver);
  node.optional("runtime", environment.runtime);
  node.optional("compute_units", environment.compute_units);
  node.optional("cache_bytes", environment.cache_bytes);
  node.optional("pin_gb_per_s", environment.pin_gb_per_s);
  node.optional("host_compiler", environment.host_compiler);
  node.optional("device_compiler", environment.device_compiler);
  node.optional("flags", environment.flags);
  node.optional("version", environment.version);
  node.optional("commit", environment.commit);
  node.optional("date", environment.date);
  node.optional("command", environment.command);
  node.optional("suite", environment.suite);
  node.optional("seed", environment.seed);
  node.optional("shard", environment.shard);
  node.optional("plan_digest", environment.plan_digest);
  node.optional("interrupted", environment.interrupted);
}

void read(const Node& node, Report& report) {
  if (!node.json.is_object() || !node.json.contains("schema_version")) {
    throw UserError("not a kstudy report: it has no schema_version; `kstudy run --json` saves one");
  }
  int version = 0;
  node.required("schema_version", version);
  if (version > current_schema_version) {
    throw UserError(
        fmt::format("schema_version {} is newer than this kstudy reads ({}); upgrade kstudy",
                    version, current_schema_version));
  }
  if (version < 1) throw UserError("not a kstudy report: its schema_version is 0");
  node.required("environment", report.environment);
  node.required("results", report.results);
  node.optional("parts", report.parts);
  node.optional("partial", report.partial);
  node.optional("baselines", report.baselines);
  node.optional("warnings", report.warnings);
  node.optional("sources", report.sources);
}

Json parse(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw UserError(std::strerror(errno));
  if (std::filesystem::is_directory(file)) throw UserError("it is a directory, not a report");
  try {
    return Json::parse(stream);
  } catch (const Json::parse_error& error) {
    if (stream.eof()) {
      throw UserError(error.byte <= 1
                          ? "it is empty, not a report"
                          : "it is cut short: its JSON ends early; copy or make it again");
    }
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find("parse error"));
    throw UserError(fmt::format("not a kstudy report, which is JSON in UTF-8: {}",
                                cause.substr(0, cause.find("; last read"))));
  } catch (const Json::out_of_range&) {
    throw UserError("it holds a number too large to read");
  }
}

}  // namespace

void from_json(const Json& json, Case& problem) { read(Node{json}, problem = {}); }
void from_json(const Json& json, Finding& finding) { read(Node{json}, finding = {}); }
void from_json(const Json& json, Result& result) { read(Node{json}, result = {}); }
void from_json(const Json& json, Environment& environment) { read(Node{json}, environment = {}); }

Report read_report(const std::filesystem::path& file) {
  try {
    const Json json = parse(file);
    Report report;
    read(Node{json}, report);
    return report;
  } catch (const UserError& error) {
    throw UserError(fmt::format("cannot read {}: {}", file.string(), error.what()));
  }
}

}  // namespace kstudy
