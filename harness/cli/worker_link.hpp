// A running worker, as `kstudy` sees it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "base/user_error.hpp"
#include "harness/cli/process.hpp"
#include "harness/protocol/messages.hpp"

namespace kstudy {

// The worker has ended, or was ended because it took too long.
struct WorkerGone {
  bool timed_out = false;
  std::string ending;
};

class WorkerLink {
 public:
  using Clock = std::chrono::steady_clock;

  explicit WorkerLink(const std::vector<std::string>& command);
  ~WorkerLink();
  WorkerLink(const WorkerLink&) = delete;
  WorkerLink& operator=(const WorkerLink&) = delete;

  // A worker that has gone shows in the next receive().
  void send(const Message& request) const { send_message(socket_, request); }

  // Throws WorkerGone, Interrupted, or a UserError for a Refusal.
  Message receive(Clock::time_point deadline = Clock::time_point::max());

  template <class Answer>
  Answer ask(const Message& request) {
    send(request);
    try {
      return std::get<Answer>(receive());
    } catch (const WorkerGone& gone) {
      throw UserError("the worker cannot start: it ended with " + gone.ending);
    }
  }

 private:
  int socket_ = -1;
  std::unique_ptr<Process> process_;
  std::string unread_;
};

}  // namespace kstudy
