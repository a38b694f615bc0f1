// Ctrl-C, and the signals by which a scheduler ends a job.
#pragma once

#include <atomic>
#include <csignal>

namespace kstudy {

// Thrown by whatever is waiting when a signal comes.
struct Interrupted {};

inline std::atomic<int> caught_signal = 0;

inline void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int number) { caught_signal = number; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
}

inline void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{};
}

}  // namespace kstudy
