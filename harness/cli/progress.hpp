// One line on a terminal that says how far a run is. It prints nothing to a pipe or a file.
#pragma once

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <string>

namespace kstudy {

class Progress {
 public:
  explicit Progress(std::size_t steps) : steps_(steps) {}
  ~Progress() { draw(""); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void start_step(const std::string& what) {
    std::string line = fmt::format("[{}/{}] {}", ++started_, steps_, what);
    winsize size{};
    // A line that wrapped could not be overwritten.
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
      line.resize(std::min<std::size_t>(line.size(), size.ws_col - 1));
    }
    draw(line.c_str());
  }

 private:
  static void draw(const char* line) {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\033[K%s\r", line);
  }

  std::size_t steps_;
  std::atomic<std::size_t> started_ = 0;
};

}  // namespace kstudy
