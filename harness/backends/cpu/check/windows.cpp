#include "harness/backends/cpu/check/windows.hpp"

#include <span>

namespace kstudy::emulator {
namespace {

constinit std::array<Window*, windows.size()> open_windows{};
constinit std::size_t open_count = 0;

}  // namespace

void assign_window(const CodeSite& site, const Frame* frame) {
  Window& window = window_of(frame);
  if (window.site == nullptr) open_windows[open_count++] = &window;
  window = {.return_address = frame->return_address,
            .called_from = frame->caller->return_address,
            .site = &site,
            .site_number = site.number};
}

void close_windows() {
  for (Window* window : std::span(open_windows.data(), open_count)) *window = {};
  open_count = 0;
}

}  // namespace kstudy::emulator
