// The pieces that the page is made of. Parameters named `html` are markup; all others are text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/document.hpp"

namespace kstudy::html {

// Safe between tags and in a quoted attribute.
std::string escaped(std::string_view text);

// `tag` may carry attributes: wrap("p class=\"note\"", html).
std::string wrap(std::string_view tag, std::string_view html);
std::string element(std::string_view tag, std::string_view text);

std::string list(const std::vector<std::string>& lines);
std::string table(const Table& cells);
std::string folded(std::string_view summary, std::string_view html, bool open = false);

}  // namespace kstudy::html
