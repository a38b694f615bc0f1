// The report's JSON form, which the worker protocol shares.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <string>
#include <string_view>

#include "reports/report.hpp"

namespace kstudy {

// Invalid UTF-8 becomes U+FFFD and a number that is not finite null, so dump() cannot throw.
void to_json(nlohmann::json& json, const Case& problem);
void to_json(nlohmann::json& json, const Finding& finding);
void to_json(nlohmann::json& json, const Result& result);
void to_json(nlohmann::json& json, const Environment& environment);

// These throw UserError, which names the member at fault.
void from_json(const nlohmann::json& json, Case& problem);
void from_json(const nlohmann::json& json, Finding& finding);
void from_json(const nlohmann::json& json, Result& result);
void from_json(const nlohmann::json& json, Environment& environment);

std::string report_json(const Report& report);

// Throws UserError, which names the file and the cause.
Report read_report(const std::filesystem::path& file);

// `text` in quotes, as a JSON string.
std::string json_string(std::string_view text);

}  // namespace kstudy
