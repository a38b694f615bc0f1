// How numbers, cases and lists read, the same in every format made for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/report.hpp"

namespace kstudy {

// With `digits` significant digits, never an exponent; "-" if it is not finite.
std::string number_text(double value, int digits = 3);
// Likewise, without trailing zeros: 4 and 4.25.
std::string short_number_text(double value);
std::string time_text(double microseconds);
std::string bytes_text(double bytes);

// For tables, in which nothing to report is an empty cell.
std::string count_text(std::uint64_t count);
std::string conflict_text(const Counts& counts);
// The sectors that the requests needed, as a share of those that they touched: "13%".
std::string coalescing_text(const Traffic& traffic);
// "~12.3 µs", or a bare number where a saved report's cost has no unit.
std::string cost_text(const Counters& counters);
// Bytes moved over bytes needed: "4.50x".
std::string traffic_text(const Counters& counters);

// "1 case", "2 cases"
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural_end = "s");
std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

// "1000x37 f32 sum", then whatever else is not the default: ", offset 1, hot cache".
std::string case_label(const Case& problem);
// The same without the shape.
std::string kind_label(const Case& problem);
// The study, the variant and the case's id.
std::string result_name(const Result& result);
// "NVIDIA H100 (nvidia)"
std::string device_label(const Environment& environment);

// In quotes if a shell would take it for more than a word.
std::string shell_word(const std::string& word);
// "-DROWS=8 -DTILE=32"
std::string macro_flags(const Macros& macros);

// One line, in which control characters are spelled out so that they cannot drive a terminal.
std::string printable(std::string_view text);
// The same, but line breaks stay.
std::string printable_lines(std::string_view text);
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace kstudy
