#include "base/files.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "base/user_error.hpp"

namespace {

namespace fs = std::filesystem;
using kstudy::require_writable;
using kstudy::UserError;
using kstudy::write_atomically;

struct InFolder {
  fs::path folder;

  InFolder() {
    std::string pattern = fs::temp_directory_path() / "kstudy-XXXXXX";
    folder = ::mkdtemp(pattern.data());
  }
  ~InFolder() { fs::remove_all(folder); }

  auto entries() const { return std::distance(fs::directory_iterator(folder), {}); }
};

std::string text_of(const fs::path& file) {
  std::ifstream stream(file);
  return {std::istreambuf_iterator<char>(stream), {}};
}

TEST_CASE_FIXTURE(InFolder, "asking whether a file is writable changes nothing") {
  std::ofstream(folder / "old") << "before";
  require_writable(folder / "old");
  require_writable(folder / "new");
  CHECK(text_of(folder / "old") == "before");
  CHECK(entries() == 1);
}

TEST_CASE_FIXTURE(InFolder, "a place that cannot hold a file is refused") {
  fs::create_symlink("loop", folder / "loop");
  for (const fs::path& file :
       {folder, folder / "new/", folder / "absent/file", folder / "loop",
        folder / std::string(300, 'x'), fs::path("/proc/report"), fs::path()}) {
    CAPTURE(file);
    CHECK_THROWS_AS(require_writable(file), UserError);
  }
}

TEST_CASE_FIXTURE(InFolder, "a file is replaced whole and keeps its mode") {
  std::ofstream(folder / "old") << "before";
  fs::permissions(folder / "old", static_cast<fs::perms>(0640));
  std::ifstream reader(folder / "old");
  const std::string_view pieces[] = {"af", "", "ter"};
  write_atomically(folder / "old", pieces);
  CHECK(text_of(folder / "old") == "after");
  CHECK(std::string(std::istreambuf_iterator<char>(reader), {}) == "before");
  CHECK(fs::status(folder / "old").permissions() == static_cast<fs::perms>(0640));
  CHECK(entries() == 1);
}

TEST_CASE_FIXTURE(InFolder, "a link is followed, even to a file that is not there yet") {
  fs::create_symlink("target", folder / "link");
  write_atomically(folder / "link", "text");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(text_of(folder / "target") == "text");
}

TEST_CASE_FIXTURE(InFolder, "an open descriptor is written where it stands, as for a shell's >>") {
  std::ofstream(folder / "log") << "first ";
  const int descriptor = ::open((folder / "log").c_str(), O_WRONLY | O_APPEND);
  write_atomically("/dev/fd/" + std::to_string(descriptor), "second");
  ::close(descriptor);
  CHECK(text_of(folder / "log") == "first second");
}

TEST_CASE("a device is written directly, and a full one is an error") {
  write_atomically("/dev/null", "text");
  CHECK(fs::is_character_file("/dev/null"));
  CHECK_THROWS_AS(write_atomically("/dev/full", "text"), UserError);
}

}  // namespace
