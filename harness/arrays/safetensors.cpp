#include "harness/arrays/safetensors.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

#include "base/user_error.hpp"
#include "harness/arrays/elements.hpp"

namespace kstudy {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t longest_header = 100'000'000;  // the format's own limit

// The format spells our names in capitals.
const Dtype* dtype_spelled(std::string spelling) {
  for (char& c : spelling) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto found = std::ranges::find(all_dtypes(), spelling, &Dtype::name);
  return found == all_dtypes().end() ? nullptr : &*found;
}

std::optional<Shape> sizes_in(const Json& entry, const char* key) {
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array()) return std::nullopt;
  if (!std::ranges::all_of(*list, &Json::is_number_unsigned)) return std::nullopt;
  return list->get<Shape>();
}

// The offsets count from `start`, after which the file has `left` bytes.
StoredArray stored_array(const SharedStream& file, const std::string& name, const std::string& key,
                         const Json& entry, std::uint64_t start, std::uint64_t left) {
  const std::optional<Shape> shape = sizes_in(entry, "shape");
  const Shape offsets = sizes_in(entry, "data_offsets").value_or(Shape{});
  const auto spelling = entry.find("dtype");
  if (!shape || offsets.size() != 2 || spelling == entry.end() || !spelling->is_string()) {
    throw UserError(
        fmt::format("{} is damaged: '{}' lacks a dtype, a shape or two data_offsets", name, key));
  }
  const Dtype* dtype = dtype_spelled(*spelling);
  if (dtype == nullptr) {
    throw UserError(
        fmt::format("{} holds '{}' as {}, a type that kstudy lacks; save a view of it as U8", name,
                    key, spelling->get<std::string>()));
  }
  const std::optional<std::uint64_t> count = checked_element_count(*shape);
  if (!count || offsets[0] > offsets[1] || offsets[1] - offsets[0] != *count * dtype->size) {
    throw UserError(
        fmt::format("{} is damaged: the bytes of '{}' do not fit its shape", name, key));
  }
  if (offsets[1] > left) {
    throw UserError(
        fmt::format("{} is truncated: it ends before the data of '{}' does", name, key));
  }
  const auto read = [=, shape = *shape] {
    Array array(dtype->name, shape);
    const std::span<char> bytes = array.as<char>();
    file->seekg(static_cast<std::streamoff>(start + offsets[0]));
    if (file->read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) return array;
    throw UserError(name + " cannot be read");
  };
  return {key, dtype, *shape, read};
}

}  // namespace

std::vector<StoredArray> list_safetensors(const SharedStream& file, const std::string& name) {
  const std::uint64_t size = file->seekg(0, std::ios::end).tellg();
  std::uint64_t length = 0;
  if (!file->seekg(0).read(reinterpret_cast<char*>(&length), sizeof length)) {
    throw UserError(name + " is truncated: it ends inside its header");
  }
  if (length > longest_header) throw UserError(name + " is not a .safetensors file, or is damaged");
  const std::uint64_t start = sizeof length + length;
  if (start > size) throw UserError(name + " is truncated: it ends inside its header");

  std::string text(length, '\0');
  file->read(text.data(), static_cast<std::streamsize>(length));
  const Json header = Json::parse(text, nullptr, false);
  if (!header.is_object()) throw UserError(name + " is damaged: its header is not a JSON object");

  std::vector<StoredArray> arrays;
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    if (entry.key() == "__metadata__") continue;
    arrays.push_back(stored_array(file, name, entry.key(), *entry, start, size - start));
  }
  return arrays;
}

}  // namespace kstudy
