#include "harness/cli/build_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <optional>

#include "base/files.hpp"
#include "base/input.hpp"
#include "base/user_error.hpp"
#include "base/work_folder.hpp"
#include "harness/arrays/digest.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string digest_text(std::string_view text) {
  return fmt::format("{:016x}", host_digest(std::as_bytes(std::span(text))));
}

// One digest for the contents of all the files, or "" if one is gone or newer than `time`.
std::string contents_digest(const Words& files,
                            fs::file_time_type time = fs::file_time_type::max()) {
  std::string digests;
  for (const std::string& file : files) {
    std::error_code error;
    if (!fs::is_regular_file(file, error) || fs::last_write_time(file, error) > time) return "";
    digests += digest_text(read_text(file));
  }
  return digest_text(digests);
}

// A manifest has a line each for the product's digest, that of all its inputs, and each input.
std::optional<fs::path> sound_product(const fs::path& entry, const std::string& name) {
  std::ifstream manifest(entry / "manifest");
  Words lines;
  for (std::string line; std::getline(manifest, line);) lines.push_back(line);
  if (lines.size() < 2 || lines[0].empty() || lines[1].empty()) return std::nullopt;
  const fs::path product = entry / lines[0] / name;
  const bool sound = contents_digest({product}) == lines[0] &&
                     contents_digest({lines.begin() + 2, lines.end()}) == lines[1];
  return sound ? std::optional(product) : std::nullopt;
}

}  // namespace

BuildCache::BuildCache() : root_(cache_folder()) {
  std::error_code ignored;  // the first build says what is wrong
  fs::create_directories(root_, ignored);
  lock_ = open((root_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (flock(lock_, LOCK_EX | LOCK_NB) == 0) {
    for (const fs::path& path : fs::directory_iterator(root_)) {
      if (!path.filename().string().starts_with("work-")) continue;
      fs::rename(path, root_ / "work-left", ignored);  // away from a compiler that still runs
      fs::remove_all(root_ / "work-left", ignored);
    }
  }
  flock(lock_, LOCK_SH);
}

BuildCache::~BuildCache() { close(lock_); }

fs::path BuildCache::get(const std::string& key, const std::string& name, const Make& make) const {
  const fs::path entry = root_ / digest_text(name + "\n" + key);
  if (const std::optional<fs::path> product = sound_product(entry, name)) return *product;

  const WorkFolder work(root_);
  const fs::file_time_type start = fs::last_write_time(work.path);
  const fs::path made = work.path / ("with" + fs::path(name).extension().string());
  const Words inputs = make(made);
  const std::string digest = contents_digest({made});
  fs::path product = entry / digest / name;
  fs::create_directories(product.parent_path());
  fs::rename(made, product);
  // A file saved during the build may not be in it, so such a build serves this run alone.
  write_atomically(
      entry / "manifest",
      fmt::format("{}\n{}\n{}", digest, contents_digest(inputs, start), fmt::join(inputs, "\n")));
  return product;
}

}  // namespace kstudy
