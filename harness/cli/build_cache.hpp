// Keeps what --with builds, for as long as all that went into it stays the same.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace kstudy {

class BuildCache {
 public:
  // Writes the product, with an empty folder around it to work in, and returns the files it read.
  using Make = std::function<std::vector<std::string>(const std::filesystem::path& product)>;

  // Removes what killed builds left behind. Throws UserError.
  BuildCache();
  ~BuildCache();
  BuildCache(const BuildCache&) = delete;
  BuildCache& operator=(const BuildCache&) = delete;

  // The product for `key`, in a file called `name`. It is made again if it is damaged or if a file
  // that went into it has changed. The path is another for other contents.
  std::filesystem::path get(const std::string& key, const std::string& name,
                            const Make& make) const;

 private:
  std::filesystem::path root_;
  int lock_ = -1;  // on the work folders, shared by all who may have one
};

}  // namespace kstudy
