// The values that flags take. Each throws a UserError that names the flag.
#pragma once

#include <cstdint>
#include <string_view>

#include "harness/flags/options.hpp"

namespace kstudy {

std::uint64_t parse_whole_number(std::string_view flag, std::string_view text, std::uint64_t least,
                                 std::uint64_t most);
double parse_number(std::string_view flag, std::string_view text, double least, double most);
Shape parse_shape(std::string_view text);
// NAME=VALUE
std::pair<std::string, std::string> parse_assignment(std::string_view flag,
                                                     const std::string& text);
Shard parse_shard(std::string_view text);
// NAME=A,B,C
TunedMacro parse_tuned_macro(const std::string& text);
// A path, then a line NAME=VALUE for each macro.
Library parse_library(const std::string& text);

std::vector<std::string> split(std::string_view text, char separator);
bool is_identifier(std::string_view name);

}  // namespace kstudy
