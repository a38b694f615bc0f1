// While one kernel runs: says how far it is, and holds back a signal that would end the program
// until the kernel's findings are out.
#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <string>

namespace kstudy {

class LaunchWatch {
 public:
  // `announced` is set once the user has been told that this kernel is slow.
  LaunchWatch(std::string kernel, bool& announced);
  // Raises the signal that was held back, if any.
  ~LaunchWatch();
  LaunchWatch(const LaunchWatch&) = delete;
  LaunchWatch& operator=(const LaunchWatch&) = delete;

  // False once a signal has come.
  bool goes_on(std::uint64_t finished_blocks, std::uint64_t blocks);
  void erase_progress() const;
  // `kstudy check --timeout` sends SIGALRM.
  static bool is_out_of_time() { return held_signal == SIGALRM; }

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGALRM};
  static inline volatile std::sig_atomic_t held_signal = 0;

  std::string kernel_;
  bool& announced_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_ = 0;
  std::array<struct sigaction, signals.size()> handlers_{};  // the program's own
};

}  // namespace kstudy
