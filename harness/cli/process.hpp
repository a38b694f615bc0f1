// A child process, which ends with its owner and takes its own children along.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace kstudy {

class Process {
 public:
  // `socket`, if given, becomes the child's worker_socket, and the file `log` takes all that it
  // prints. Throws UserError.
  explicit Process(const std::vector<std::string>& command, int socket = -1,
                   const std::string& log = "");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Returns the wait status. Throws Interrupted.
  int wait();
  // Ends it now, unless it has ended, and returns the wait status.
  int stop();

 private:
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// "signal 11 (Segmentation fault)" or "exit status 3"
std::string ending_text(int wait_status);

}  // namespace kstudy
