// The values that flags take. Each throws a UserError that names the flag.
#pragma once

#include <cstdint>
#include <string_view>

#include "reports/report.hpp"

namespace kstudy {

std::uint64_t parse_whole_number(std::string_view flag, std::string_view text, std::uint64_t least,
                                 std::uint64_t most);
double parse_number(std::string_view flag, std::string_view text, double least, double most);
Shape parse_shape(std::string_view text);
// NAME=VALUE
std::pair<std::string, std::string> parse_assignment(std::string_view flag,
                                                     const std::string& text);
Shard parse_shard(std::string_view text);

}  // namespace kstudy
