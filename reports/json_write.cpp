#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "reports/counts.hpp"
#include "reports/json.hpp"
#include "reports/names.hpp"
#include "reports/ranking.hpp"

namespace kstudy {
namespace {

using Json = nlohmann::json;

Json text(const std::string& value) {
  const bool ascii = std::ranges::all_of(value, [](unsigned char byte) { return byte < 0x80; });
  return ascii ? Json(value) : Json::parse(json_string(value));
}

// Seven digits hold a time of up to 10 ms to the nanosecond.
Json number(double value, int digits = 7) {
  if (!std::isfinite(value)) return nullptr;
  char printed[32];
  const char* end = fmt::format_to(printed, "{:.{}g}", value, digits);
  std::from_chars(printed, end, value);
  return value;
}

void put_text(Json& object, const char* key, const std::string& value) {
  if (!value.empty()) object[key] = text(value);
}

void put_texts(Json& object, const char* key, const std::map<std::string, std::string>& values) {
  for (const auto& [name, value] : values) object[key][text(name).get<std::string>()] = text(value);
}

void put_count(Json& object, const char* key, std::uint64_t value) {
  if (value != 0) object[key] = value;
}

template <class T, class Convert>
Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(convert(item));
  return array;
}

Json source_json(const SourceLine& source) {
  Json json;
  json["file"] = text(source.file);
  json["line"] = source.line;
  put_text(json, "text", source.text);
  return json;
}

Json site_json(const Site& site) {
  Json json = source_json(site.source);
  if (!site.block.empty()) json["block"] = site.block;
  if (!site.thread.empty()) json["thread"] = site.thread;
  put_count(json, "column", site.column);
  if (!site.callers.empty()) json["callers"] = array_of(site.callers, source_json);
  return json;
}

Json timing_json(const Timing& timing) {
  Json json;
  json["median_us"] = number(timing.median_us);
  json["low_us"] = number(timing.low_us);
  json["high_us"] = number(timing.high_us);
  json["gb_per_s"] = number(timing.gb_per_s, 6);
  json["samples_us"] = array_of(timing.samples_us, [](double sample) { return number(sample); });
  return json;
}

Json line_json(const LineCounts& line) {
  Json json = source_json(line.source);
  for_each_count(line.counts, [&](const char* key, auto count) { put_count(json, key, count); });
  if (line.counts.worst_bank_conflict != 1) {
    json["worst_bank_conflict"] = line.counts.worst_bank_conflict;
  }
  return json;
}

Json bottleneck_json(const Bottleneck& bottleneck) {
  Json json = bottleneck.source.file.empty() ? Json::object() : source_json(bottleneck.source);
  json["limit"] = name_of(bottleneck.limit);
  json["modelled_us"] = number(bottleneck.us, 4);
  put_text(json, "buffer", bottleneck.buffer);
  put_count(json, "blocks", bottleneck.blocks);
  put_count(json, "block_threads", bottleneck.block_threads);
  if (bottleneck.figure != 0) json["figure"] = number(bottleneck.figure);
  return json;
}

Json counters_json(const Counters& counters) {
  Json json;
  json["shape"] = counters.shape;
  json["load_sectors_per_request"] = number(load_sectors_per_request(counters), 5);
  json["store_sectors_per_request"] = number(store_sectors_per_request(counters), 5);
  json["worst_bank_conflict"] = counters.total.worst_bank_conflict;
  if (counters.saved_load_ratio) return json;
  json["modelled_cost"] = number(counters.modelled_cost);
  if (counters.predicts_a_time()) {
    json["bottlenecks"] = array_of(counters.bottlenecks, bottleneck_json);
  }
  json["bytes_needed"] = counters.bytes_needed;
  json["bytes_moved"] = bytes_moved(counters);
  json["bytes_copied"] = counters.bytes_copied;
  json["launches"] = counters.launches;
  json["threads"] = counters.threads;
  for_each_count(counters.total, [&](const char* key, auto count) { json[key] = count; });
  json["lines"] = array_of(counters.lines, line_json);
  return json;
}

Json resources_json(const KernelResources& resources) {
  Json json;
  json["kernel"] = text(resources.kernel);
  json["registers"] = resources.registers;
  json["shared_bytes"] = resources.shared_bytes;
  json["spill_bytes"] = resources.spill_bytes;
  json["launches"] = resources.launches;
  json["block_threads"] = resources.block_threads;
  json["occupancy"] = number(resources.occupancy, 4);
  return json;
}

// nlohmann::json sorts keys; a reader wants what names a thing first and its long lists last.
int place_of(std::string_view key) {
  static constexpr std::string_view order[] = {"study",
                                               "variant",
                                               "role",
                                               "description",
                                               "case",
                                               "status",
                                               "reason",
                                               "id",
                                               "shape",
                                               "dtype",
                                               "op",
                                               "kind",
                                               "limit",
                                               "message",
                                               "kernel",
                                               "file",
                                               "line",
                                               "text",
                                               "backend",
                                               "device",
                                               "median_us",
                                               "low_us",
                                               "high_us",
                                               "load_sectors_per_request",
                                               "store_sectors_per_request",
                                               "worst_bank_conflict",
                                               "modelled_cost"};
  const bool last = key == "samples_us" || key == "lines";
  return std::ranges::find(order, key) - std::begin(order) + (last ? 1 : 0);
}

// Appends `json`, with a line for each member or element of its outer `levels` and none below.
void lay_out(std::string& out, const Json& json, int levels = 0, const std::string& indent = {}) {
  if (!json.is_structured() || json.empty() || (json.is_array() && !json[0].is_structured())) {
    out += json.dump();
    return;
  }
  std::vector<std::pair<int, Json::const_iterator>> items;
  for (auto item = json.begin(); item != json.end(); ++item) {
    items.emplace_back(json.is_object() ? place_of(item.key()) : 0, item);
  }
  std::ranges::stable_sort(items, {}, [](const auto& item) { return item.first; });

  out += json.is_object() ? '{' : '[';
  for (const auto& [place, item] : items) {
    const bool first = item == items.front().second;
    if (!first) out += ',';
    out += levels > 0 ? "\n  " + indent : first ? "" : " ";
    if (json.is_object()) out += json_string(item.key()) + ": ";
    lay_out(out, *item, levels - 1, levels > 0 ? indent + "  " : indent);
  }
  if (levels > 0) out += "\n" + indent;
  out += json.is_object() ? '}' : ']';
}

}  // namespace

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void to_json(Json& json, const Case& problem) {
  json = Json::object();
  json["id"] = text(case_id(problem));
  json["shape"] = problem.shape;
  json["dtype"] = text(problem.dtype);
  put_text(json, "op", problem.op);
  json["values"] = text(problem.values);
  json["offset"] = problem.offset;
  put_count(json, "stagger", problem.stagger);
  put_texts(json, "params", problem.params);
  json["wave"] = problem.wave;
  json["memory"] = text(problem.memory);
  json["cache"] = text(problem.cache);
}

void to_json(Json& json, const Finding& finding) {
  json = Json::object();
  json["kind"] = name_of(finding.kind);
  json["message"] = text(finding.message);
  if (!finding.sites.empty()) json["sites"] = array_of(finding.sites, site_json);
}

void to_json(Json& json, const Result& result) {
  json = Json::object();
  json["study"] = text(result.study);
  json["variant"] = text(result.variant);
  put_text(json, "configuration_of", result.configuration_of);
  put_texts(json, "macros", result.macros);
  json["role"] = name_of(result.role);
  json["description"] = text(result.description);
  json["case"] = result.problem;
  put_text(json["case"], "id", result.saved_case_id);
  json["status"] = name_of(result.status);
  put_text(json, "reason", result.reason);
  if (result.sampled) json["sampled"] = true;
  put_text(json, "note", result.note);
  put_text(json, "output_digest", result.output_digest);
  put_text(json, "output_value", result.output_value);
  if (result.error) {
    json["error"]["absolute"] = number(result.error->absolute);
    json["error"]["bound"] = number(result.error->bound);
  }
  json["findings"] = result.findings;
  put_text(json, "repeat", result.repeat);
  if (result.timing) json["timing"] = timing_json(*result.timing);
  if (result.counters) json["counters"] = counters_json(*result.counters);
  if (!result.resources.empty()) json["resources"] = array_of(result.resources, resources_json);
  put_count(json, "scratch_bytes", result.scratch_bytes);
  put_text(json, "explanation", result.explanation);
  if (result.part) json["part"] = *result.part;
}

void to_json(Json& json, const Environment& environment) {
  json = Json::object();
  json["backend"] = text(environment.backend);
  json["device"] = text(environment.device);
  put_text(json, "architecture", environment.architecture);
  put_text(json, "driver", environment.driver);
  put_text(json, "runtime", environment.runtime);
  put_count(json, "compute_units", environment.compute_units);
  put_count(json, "cache_bytes", environment.cache_bytes);
  if (environment.pin_gb_per_s > 0) json["pin_gb_per_s"] = number(environment.pin_gb_per_s, 6);
  put_text(json, "host_compiler", environment.host_compiler);
  put_text(json, "device_compiler", environment.device_compiler);
  put_text(json, "flags", environment.flags);
  put_text(json, "version", environment.version);
  json["commit"] = text(environment.commit);
  put_text(json, "date", environment.date);
  put_text(json, "command", environment.command);
  put_text(json, "suite", environment.suite);
  json["seed"] = environment.seed;
  if (environment.shard) {
    json["shard"]["index"] = environment.shard->index;
    json["shard"]["count"] = environment.shard->count;
  }
  put_text(json, "plan_digest", environment.plan_digest);
  if (environment.interrupted) json["interrupted"] = true;
}

std::string report_json(const Report& report) {
  std::string out = fmt::format("{{\n  \"schema_version\": {}", current_schema_version);
  const auto member = [&](const char* key, const Json& value) {
    out += fmt::format(",\n  \"{}\": ", key);
    lay_out(out, value, 1, "  ");
  };
  member("environment", report.environment);
  if (!report.parts.empty()) member("parts", report.parts);
  member("partial", report.partial);
  Json baselines = Json::object();
  for (const auto& [study, variant] : report.baselines) {
    baselines[text(study).get<std::string>()] = text(variant);
  }
  member("baselines", baselines);
  member("warnings", array_of(report.warnings, text));
  if (!report.sources.empty()) {
    Json holder;
    put_texts(holder, "sources", report.sources);
    member("sources", holder["sources"]);
  }

  // One result at a time, so that a large report is never held twice.
  const auto percents = percents_of_ceiling(report);
  out += ",\n  \"results\": [";
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    Json result = report.results[i];
    if (const auto percent = percents[i])
      result["timing"]["percent_of_ceiling"] = number(*percent, 5);
    if (i > 0) out += ", ";
    lay_out(out, result, 1, "  ");
  }
  return out + "]\n}\n";
}

}  // namespace kstudy
