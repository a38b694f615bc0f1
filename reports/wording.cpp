#include "reports/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "reports/counts.hpp"

namespace kstudy {

std::string number_text(double value, int digits) {
  if (!std::isfinite(value)) return "-";
  if (value == 0) return "0";
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  return fmt::format("{:.{}f}", value, std::clamp(digits - whole_digits, 0, 9));
}

std::string short_number_text(double value) {
  std::string text = number_text(value);
  if (text.find('.') == std::string::npos) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string time_text(double microseconds) {
  return fmt::format("{:.{}f} µs", microseconds, microseconds < 100 ? 2 : 1);
}

std::string bytes_text(double bytes) {
  for (const char* unit : {"B", "KiB", "MiB"}) {
    if (bytes < 1024) return short_number_text(bytes) + " " + unit;
    bytes /= 1024;
  }
  return short_number_text(bytes) + " GiB";
}

std::string count_text(std::uint64_t count) { return count == 0 ? "" : std::to_string(count); }

std::string conflict_text(const Counts& counts) {
  return counts.worst_bank_conflict > 1 ? fmt::format("{}-way", counts.worst_bank_conflict) : "";
}

std::string coalescing_text(const Traffic& traffic) {
  return traffic.ideal_sectors == 0 ? "" : fmt::format("{:.0f}%", ideal_percent(traffic));
}

std::string cost_text(const Counters& counters) {
  const std::string number = number_text(counters.modelled_cost);
  return counters.predicts_a_time() ? "~" + number + " µs" : number;
}

std::string traffic_text(const Counters& counters) {
  if (counters.bytes_needed == 0) return "";
  return number_text(1.0 * bytes_moved(counters) / counters.bytes_needed) + "x";
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural_end) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_end);
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) {
    if (&item != &items.front()) text += separator;
    text += item;
  }
  return text;
}

std::string case_label(const Case& problem) {
  return (problem.shape.empty() ? "scalar" : shape_text(problem.shape)) + " " + kind_label(problem);
}

std::string kind_label(const Case& problem) {
  const Case usual;
  std::string label = problem.dtype;
  if (!problem.op.empty()) label += " " + problem.op;
  for (const auto& [name, value] : problem.params) label += fmt::format(", {} {}", name, value);
  if (problem.values != usual.values) label += ", " + problem.values;
  if (problem.offset != usual.offset) label += fmt::format(", offset {}", problem.offset);
  if (problem.stagger != 0) label += fmt::format(", stagger {}", problem.stagger);
  if (problem.wave != usual.wave) label += fmt::format(", wave {}", problem.wave);
  if (problem.memory != usual.memory) label += ", " + problem.memory + " memory";
  if (problem.cache != usual.cache) label += ", " + problem.cache + " cache";
  return label;
}

std::string result_name(const Result& result) {
  return result.study + " " + result.variant + " " + case_id(result);
}

std::string device_label(const Environment& environment) {
  return fmt::format("{} ({})", environment.device, environment.backend);
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string macro_flags(const Macros& macros) {
  std::vector<std::string> flags;
  for (const auto& [name, value] : macros)
    flags.push_back(shell_word(fmt::format("-D{}={}", name, value)));
  return joined(flags, " ");
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](std::size_t ahead) -> unsigned {
      return i + ahead < text.size() ? static_cast<unsigned char>(text[i + ahead]) : 0;
    };
    const bool c1_control = byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f;
    // U+202A to U+202E and U+2066 to U+2069 reverse the text after them.
    const bool reverses =
        byte(0) == 0xe2 && ((byte(1) == 0x80 && byte(2) >= 0xaa && byte(2) <= 0xae) ||
                            (byte(1) == 0x81 && byte(2) >= 0xa6 && byte(2) <= 0xa9));
    if (byte(0) == '\t' || byte(0) == '\n') {
      shown += ' ';
    } else if (byte(0) < 0x20 || byte(0) == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte(0));
    } else if (c1_control) {
      shown += fmt::format("\\u{:04x}", byte(1));
      i += 1;
    } else if (reverses) {
      shown += fmt::format("\\u{:04x}", 0x2000 + (byte(1) & 1) * 64 + (byte(2) & 0x3f));
      i += 2;
    } else {
      shown += text[i];
    }
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  for (const std::string_view line : lines_of(text)) {
    if (line.data() != text.data()) shown += '\n';
    shown += printable(line);
  }
  return shown;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

}  // namespace kstudy
