#include "harness/cli/worker_link.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "harness/cli/interrupt.hpp"

namespace kstudy {
namespace {

bool is_readable_within(int socket, int milliseconds) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return poll(&watched, 1, milliseconds) > 0;
}

}  // namespace

WorkerLink::WorkerLink(const std::vector<std::string>& command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
  }
  const std::unique_ptr<int, void (*)(const int*)> theirs(&ends[1],
                                                          [](const int* end) { close(*end); });
  socket_ = ends[0];
  try {
    process_ = std::make_unique<Process>(command, *theirs);
  } catch (...) {
    close(socket_);
    throw;
  }
}

// Gives the worker a moment to end by itself, so that a profiler around it can finish.
WorkerLink::~WorkerLink() {
  shutdown(socket_, SHUT_WR);
  if (caught_signal == 0) is_readable_within(socket_, 5000);
  close(socket_);
}

Message WorkerLink::receive(Clock::time_point deadline) {
  std::size_t end = unread_.find('\n');
  while (end == std::string::npos) {
    throw_if_interrupted();
    if (!is_readable_within(socket_, 20)) {
      if (Clock::now() > deadline) throw WorkerGone{true, ending_text(process_->stop())};
      continue;
    }
    std::array<char, 65536> bytes;
    const ssize_t count = read(socket_, bytes.data(), bytes.size());
    if (count <= 0) {
      throw_if_interrupted();  // a scheduler signals every process of a job
      throw WorkerGone{false, ending_text(process_->stop())};
    }
    unread_.append(bytes.data(), count);
    end = unread_.find('\n', unread_.size() - count);
  }
  Message message = parse_message(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  if (const auto* refusal = std::get_if<Refusal>(&message)) throw UserError(refusal->text);
  return message;
}

}  // namespace kstudy
