#include "emulator/driver/cache.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include "base/files.hpp"

namespace kstudy::emulator {
namespace {

namespace fs = std::filesystem;

std::string contents_key(const Words& recipe, const Words& inputs) {
  std::string key = llvm::join(recipe, "\n");
  for (const std::string& input : inputs) key += digest_of(contents_of(input));
  return key;
}

}  // namespace

std::string contents_of(const fs::path& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file.string());
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string digest_of(const std::string& text) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

Cache::Cache()
    : folder_((cache_folder() / "emulator").lexically_normal()), work_(folder_ / "work") {
  // What killed builds left behind.
  std::error_code ignored;
  const fs::file_time_type yesterday = started_ - std::chrono::hours(24);
  for (const fs::directory_entry& old : fs::directory_iterator(work().parent_path())) {
    if (old.last_write_time(ignored) < yesterday) fs::remove_all(old, ignored);
  }
  // This also removes what has not been used for a week.
  llvm::pruneCache(folder_.string(), {.MaxSizeBytes = std::uint64_t{1} << 30});
}

// pruneCache() touches only files with this prefix.
fs::path Cache::entry(const std::string& key) const {
  return folder_ / ("llvmcache-" + digest_of(key));
}

std::optional<Product> Cache::find(const Words& recipe) const {
  const std::string list = contents_of(entry(llvm::join(recipe, "\n")));
  if (list.empty()) return std::nullopt;
  Product product;
  for (const llvm::StringRef input : llvm::split(list, '\n')) product.inputs.emplace_back(input);
  product.file = entry(contents_key(recipe, product.inputs));
  if (contents_of(entry(product.file)) != digest_of(contents_of(product.file))) return std::nullopt;
  return product;
}

Product Cache::keep(const Words& recipe, Product product) const {
  const fs::path place = entry(contents_key(recipe, product.inputs));
  for (const std::string& input : product.inputs) {
    std::error_code absent;
    if (fs::last_write_time(input, absent) > started_) return product;
  }
  write_atomically(entry(place), digest_of(contents_of(product.file)));  // shows any damage
  fs::rename(product.file, place);
  write_atomically(entry(llvm::join(recipe, "\n")), llvm::join(product.inputs, "\n"));
  return {place, product.inputs};
}

}  // namespace kstudy::emulator
