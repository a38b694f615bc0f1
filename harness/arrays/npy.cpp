#include "harness/arrays/npy.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/files.hpp"
#include "base/user_error.hpp"
#include "harness/arrays/element_types.hpp"

namespace kstudy {
namespace {

void swap_byte_order(Array& array) {
  const std::size_t part = array.dtype().size / parts_of(array.dtype());
  const std::span<std::byte> bytes = array.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += part) {
    std::ranges::reverse(bytes.subspan(at, part));
  }
}

Array to_row_major(const Array& column_major) {
  Array result(column_major.dtype().name, column_major.shape());
  const std::size_t size = result.dtype().size;
  Shape sides = result.shape();
  std::erase(sides, 1);  // they change nothing, and a header can list any number of them
  for_each_piece(result.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t to = begin; to < end; ++to) {
      std::size_t from = 0;
      std::size_t rest = to;
      for (std::size_t axis = sides.size(); axis-- > 0; rest /= sides[axis]) {
        from = from * sides[axis] + rest % sides[axis];
      }
      std::memcpy(&result.bytes()[to * size], &column_major.bytes()[from * size], size);
    }
  });
  return result;
}

}  // namespace

Array read_npy_data(std::istream& file, const NpyHeader& header, const std::string& name) {
  Array array(header.dtype->name, header.shape);
  const std::span<char> bytes = array.as<char>();
  if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw UserError(name + " is truncated: it ends inside its data");
  }
  if (header.swapped) swap_byte_order(array);
  return header.fortran_order ? to_row_major(array) : std::move(array);
}

void write_npy(const std::filesystem::path& path, const Array& array) {
  const std::string header = npy_header_bytes(array.dtype(), array.shape());
  const std::span<const char> data = array.as<char>();
  write_atomically(path, std::array<std::string_view, 2>{header, {data.data(), data.size()}});
}

}  // namespace kstudy
