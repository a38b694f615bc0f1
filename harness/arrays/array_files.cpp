#include "harness/arrays/array_files.hpp"

#include <fmt/core.h>

#include <map>

#include "base/files.hpp"
#include "base/input.hpp"
#include "base/user_error.hpp"
#include "harness/arrays/npy.hpp"
#include "harness/arrays/npz.hpp"
#include "harness/arrays/safetensors.hpp"

namespace kstudy {
namespace {

std::vector<StoredArray> list_file(const std::string& value) {
  const std::string path = file_in(value);
  const SharedStream file = std::make_shared<std::ifstream>(open_input(path));
  const bool named = path != value;
  if (path.ends_with(".npz") || path.ends_with(".safetensors")) {
    if (named) throw UserError(path + " names its own arrays; NAME= is for an .npy file");
    return (path.ends_with(".npz") ? list_npz : list_safetensors)(file, path);
  }
  const NpyHeader header = read_npy_header(*file, path);
  const auto read = [=, start = file->tellg()] {
    return read_npy_data(file->seekg(start), header, path);
  };
  const std::string name =
      named ? value.substr(0, value.find('=')) : std::filesystem::path(path).stem().string();
  return {{name, header.dtype, header.shape, read}};
}

}  // namespace

std::string file_in(const std::string& value) {
  const std::size_t equals = value.find('=');
  std::error_code ignored;
  const bool named =
      equals > 0 && equals < value.find('/') && !std::filesystem::exists(value, ignored);
  return named ? value.substr(equals + 1) : value;
}

std::vector<StoredArray> list_arrays(const std::vector<std::string>& values) {
  std::vector<StoredArray> all;
  std::map<std::string, std::string> files;
  for (const std::string& value : values) {
    const std::vector<StoredArray> arrays = list_file(value);
    if (arrays.empty()) throw UserError(value + " holds no arrays");
    for (const StoredArray& array : arrays) {
      if (const auto [first, added] = files.emplace(array.name, value); !added) {
        throw UserError(fmt::format("the array '{}' is given twice, in {} and {}", array.name,
                                    first->second, value));
      }
      all.push_back(array);
    }
  }
  return all;
}

void write_arrays(const std::string& file, std::span<const NamedArray> arrays) {
  if (file.ends_with(".npz")) {
    write_atomically(file, npz_bytes(arrays));
  } else {
    write_npy(file, arrays.front().array);
  }
}

}  // namespace kstudy
