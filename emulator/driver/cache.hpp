// Compiled files in the user's cache folder, found again by the contents of all that they came
// from.
#pragma once

#include <filesystem>
#include <optional>

#include "base/work_folder.hpp"
#include "emulator/driver/options.hpp"

namespace kstudy::emulator {

struct Product {
  std::filesystem::path file{};
  Words inputs{};  // and files that would have been read, had they existed
};

class Cache {
 public:
  // Throws UserError.
  Cache();

  const std::filesystem::path& folder() const { return folder_; }
  // For products that are not kept. It goes with this object.
  const std::filesystem::path& work() const { return work_.path; }

  // `recipe` is all that decides the product, but for the contents of its inputs.
  std::optional<Product> find(const Words& recipe) const;
  // Moves the file in, unless an input has changed during the build.
  Product keep(const Words& recipe, Product product) const;

 private:
  std::filesystem::path entry(const std::string& key) const;

  std::filesystem::path folder_;
  WorkFolder work_;
  std::filesystem::file_time_type started_ = std::filesystem::last_write_time(work_.path);
};

// Empty if the file cannot be read.
std::string contents_of(const std::filesystem::path& file);
std::string digest_of(const std::string& text);

}  // namespace kstudy::emulator
