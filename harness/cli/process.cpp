#include "harness/cli/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "base/user_error.hpp"
#include "harness/cli/interrupt.hpp"
#include "harness/protocol/messages.hpp"

namespace kstudy {

Process::Process(const std::vector<std::string>& command, int socket, const std::string& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (socket >= 0) posix_spawn_file_actions_adddup2(&files, socket, worker_socket);
  if (!log.empty()) {
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // Its own group: Ctrl-C reaches `kstudy` alone, and one kill ends the whole family.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&pid_, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw UserError(fmt::format("cannot start {}: {}", command[0], std::strerror(error)));
  }
}

Process::~Process() { stop(); }

int Process::wait() {
  while (!status_) {
    throw_if_interrupted();
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) != 0) status_ = status;
    if (!status_) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return *status_;
}

int Process::stop() {
  if (!status_) {
    kill(-pid_, SIGKILL);
    int status = 0;
    waitpid(pid_, &status, 0);
    status_ = status;
  }
  return *status_;
}

std::string ending_text(int wait_status) {
  if (WIFEXITED(wait_status)) return fmt::format("exit status {}", WEXITSTATUS(wait_status));
  return fmt::format("signal {} ({})", WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
}

}  // namespace kstudy
