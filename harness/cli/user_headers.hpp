// The headers that a source can reach through the user's own folders. A compiler's list of
// dependencies leaves out those that it looked for in vain, so it cannot tell when one appears.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace kstudy {

// By path: the text of `file` and of each header that it may name, whatever #if says. A header in
// the system's folders has no text, and is not followed.
using Headers = std::map<std::filesystem::path, std::string>;

Headers user_headers(const std::filesystem::path& file, const std::string& defines,
                     const std::vector<std::filesystem::path>& folders);

// Whether any of them has this identifier.
bool mentions(const Headers& headers, const std::string& name);

}  // namespace kstudy
