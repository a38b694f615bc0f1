// Where in the user's source something happens.
#pragma once

#include <string>
#include <vector>

namespace kstudy::emulator {

struct Frame {
  std::string file{};
  std::string function{};
  int line = 0;
  int column = 0;
  bool in_library = false;

  auto operator<=>(const Frame&) const = default;
};

// A line, then the calls that led to it. Frames inside kstudy's headers are left out, and so are a
// library's unless there are no others. It is empty where nothing is known.
using Place = std::vector<Frame>;

}  // namespace kstudy::emulator
