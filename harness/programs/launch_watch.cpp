#include "harness/programs/launch_watch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

namespace kstudy {
namespace {

constexpr double quiet_seconds = 2;
constexpr double long_seconds = 5;
constexpr double redraw_seconds = 0.2;

}  // namespace

LaunchWatch::LaunchWatch(std::string kernel, bool& announced)
    : kernel_(std::move(kernel)), announced_(announced) {
  for (std::size_t i = 0; i < signals.size(); ++i) {
    sigaction(signals[i], nullptr, &handlers_[i]);
    if (handlers_[i].sa_handler != SIG_DFL) continue;
    std::signal(signals[i], [](int number) { held_signal = number; });
  }
}

LaunchWatch::~LaunchWatch() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &handlers_[i], nullptr);
  if (held_signal == 0) return;
  std::fflush(nullptr);
  std::raise(held_signal);
}

bool LaunchWatch::goes_on(std::uint64_t finished_blocks, std::uint64_t blocks) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds < quiet_seconds || seconds < drawn_at_ + redraw_seconds) return held_signal == 0;
  const double expected = finished_blocks == 0 ? seconds : seconds * blocks / finished_blocks;
  if (expected > long_seconds && !std::exchange(announced_, true)) {
    erase_progress();
    fmt::print(stderr,
               "kstudy: this launch of {} will take {} {:.0f} s; a smaller input is quicker\n",
               kernel_, finished_blocks == 0 ? "more than" : "about", expected);
  }
  drawn_at_ = seconds;
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\033[K{:.40}: {} of {} blocks\r", kernel_, finished_blocks, blocks);
  }
  return held_signal == 0;
}

void LaunchWatch::erase_progress() const {
  if (drawn_at_ != 0 && isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

}  // namespace kstudy
