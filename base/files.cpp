#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <string>

#include "base/user_error.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
  throw UserError("cannot write " + file.string() + ": " + cause);
}

// Turns a failed system call into an error about `file`.
template <class T>
T checked(T returned, const fs::path& file) {
  if (returned < 0) refuse(file, std::strerror(errno));
  return returned;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }
  int number() const { return number_; }

 private:
  int number_;
};

struct Destination {
  fs::path path;        // with links followed
  bool direct = false;  // it cannot be replaced by renaming
  int descriptor = -1;  // where it is one that this process has open, such as /dev/stdout
};

Destination find_destination(const fs::path& file) {
  if (file.empty()) throw UserError("cannot write a file with an empty name");
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::none) refuse(file, error.message());
  if (fs::is_directory(status) || !file.has_filename()) {
    refuse(file, "it is a directory; name a file in it");
  }
  // One link at a time, since the last may point to a file that does not exist yet.
  fs::path path = fs::absolute(file);
  while (fs::is_symlink(path, error)) {
    if (fs::equivalent(path.parent_path(), "/proc/self/fd", error)) {
      return {path, true, std::stoi(path.filename())};
    }
    path = path.parent_path() / fs::read_symlink(path);
  }
  if (!fs::is_directory(path.parent_path(), error)) {
    refuse(file, "there is no folder " + path.parent_path().string());
  }
  const bool exists = fs::exists(status);
  if (exists) checked(::access(path.c_str(), W_OK), file);
  return {path, exists && !fs::is_regular_file(status)};
}

// A new file beside the destination, which goes away unless it was renamed.
struct Draft {
  fs::path path;
  Descriptor descriptor;

  Draft(const Destination& destination, const fs::path& file)
      : path(destination.path.parent_path() /
             (".kstudy-" + std::to_string(std::random_device{}()))),
        descriptor(
            checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), file)) {}
  ~Draft() { ::unlink(path.c_str()); }
};

void write_all(int descriptor, std::span<const std::string_view> pieces, const fs::path& file) {
  for (std::string_view rest : pieces) {
    while (!rest.empty()) {
      const ssize_t written = ::write(descriptor, rest.data(), rest.size());
      if (written < 0 && errno == EINTR) continue;
      rest.remove_prefix(checked(written, file));
    }
  }
}

}  // namespace

void require_writable(const fs::path& file) {
  const Destination destination = find_destination(file);
  // Only making a file tells: permissions say nothing of /proc, a quota or a full disk.
  if (!destination.direct) const Draft draft(destination, file);
}

void write_atomically(const fs::path& file, std::span<const std::string_view> pieces) {
  const Destination destination = find_destination(file);
  if (destination.descriptor >= 0) {
    write_all(destination.descriptor, pieces, file);
  } else if (destination.direct) {
    const Descriptor device(checked(::open(destination.path.c_str(), O_WRONLY | O_CLOEXEC), file));
    write_all(device.number(), pieces, file);
  } else {
    const Draft draft(destination, file);
    if (struct stat old{}; ::stat(destination.path.c_str(), &old) == 0) {
      checked(::fchmod(draft.descriptor.number(), old.st_mode & 07777), file);
    }
    write_all(draft.descriptor.number(), pieces, file);
    checked(::fsync(draft.descriptor.number()), file);
    checked(::rename(draft.path.c_str(), destination.path.c_str()), file);
  }
}

void write_atomically(const fs::path& file, std::string_view text) {
  write_atomically(file, std::span(&text, 1));
}

}  // namespace kstudy
