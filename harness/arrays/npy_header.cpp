#include "harness/arrays/npy_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "base/user_error.hpp"
#include "harness/arrays/elements.hpp"

namespace kstudy {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint64_t longest_header = 1 << 20;

// NumPy has no bf16, and saves that of ml_dtypes and JAX as two opaque bytes.
std::string type_code(const Dtype& dtype) {
  return dtype.name == "bf16" ? "V2" : dtype.kind + std::to_string(dtype.size);
}

// Reads the Python dictionary literal that describes the array.
class DictionaryParser {
 public:
  DictionaryParser(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

  NpyHeader parse() {
    NpyHeader header;
    std::optional<bool> fortran_order;
    std::optional<Shape> shape;
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        read_type(header);
      } else if (key == "fortran_order") {
        fortran_order = take("True");
        if (!*fortran_order) expect("False");
      } else if (key == "shape") {
        shape = tuple();
      } else {
        damaged("a key that NumPy does not write");
      }
      if (!take(",") && !rest_.starts_with('}')) damaged("no comma between its entries");
    }
    if (header.dtype == nullptr || !fortran_order || !shape) {
      damaged("descr, fortran_order or shape is missing");
    }
    header.fortran_order = *fortran_order;
    header.shape = *shape;
    return header;
  }

 private:
  [[noreturn]] void damaged(std::string_view cause) const {
    throw UserError(fmt::format("{} has a damaged .npy header: {}", name_, cause));
  }

  [[noreturn]] void unsupported(std::string_view what) const {
    throw UserError(fmt::format(
        "{} holds {}; kstudy needs bool, integers, or floats or complex numbers up to double",
        name_, what));
  }

  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) damaged(fmt::format("expected '{}'", token));
  }

  std::string_view quoted() {
    const char quote = take("\"") ? '"' : (expect("'"), '\'');
    const std::size_t end = rest_.find(quote);
    if (end == std::string_view::npos) damaged("a string does not end");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  Shape tuple() {
    Shape shape;
    expect("(");
    while (!take(")")) {
      std::uint64_t side = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), side);
      if (error != std::errc{}) damaged("the shape is not a list of sizes");
      rest_.remove_prefix(end - rest_.data());
      take("L");  // Python 2 wrote its long integers so
      shape.push_back(side);
      if (!take(",") && !rest_.starts_with(')')) damaged("the shape is not a list of sizes");
    }
    return shape;
  }

  void read_type(NpyHeader& header) {
    if (take("[")) unsupported("records (a structured array)");
    std::string_view code = quoted();
    header.swapped = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    for (const Dtype& dtype : all_dtypes()) {
      if (code == type_code(dtype)) {
        header.dtype = &dtype;
        return;
      }
    }
    const char kind = code.empty() ? '?' : code.front();
    unsupported(kind == 'U' || kind == 'S'   ? "strings"
                : kind == 'O'                ? "Python objects"
                : kind == 'M' || kind == 'm' ? "dates or durations"
                : kind == 'f' || kind == 'c' ? "long double values"
                                             : "elements of an unknown type");
  }

  std::string_view rest_;
  const std::string& name_;
};

}  // namespace

NpyHeader read_npy_header(std::istream& file, const std::string& name) {
  const std::uint64_t size = file.seekg(0, std::ios::end).tellg();
  return read_npy_header(file.seekg(0), size, name);
}

NpyHeader read_npy_header(std::istream& file, std::uint64_t left, const std::string& name) {
  const auto read = [&](std::uint64_t count) {
    if (count > left) throw UserError(name + " is truncated: it ends inside its header");
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(count))) {
      throw UserError(name + " cannot be read");
    }
    left -= count;
    return bytes;
  };

  if (left == 0) throw UserError(name + " is empty; kstudy needs a .npy file from numpy.save");
  const std::string start = read(std::min<std::uint64_t>(left, magic.size()));
  if (start.starts_with("PK")) {
    throw UserError(name + " is a zip archive (.npz); save one of its arrays with numpy.save");
  }
  if (!magic.starts_with(start)) {
    throw UserError(name + " is not a .npy file; save the array with numpy.save");
  }
  const int version = static_cast<unsigned char>(read(2)[0]);
  if (version < 1 || version > 3) {
    throw UserError(fmt::format("{} is .npy version {}; kstudy reads 1 to 3", name, version));
  }
  std::uint64_t length = 0;
  read(version == 1 ? 2 : 4).copy(reinterpret_cast<char*>(&length), 4);
  if (length > longest_header) {
    throw UserError(fmt::format("{} has a damaged .npy header: it claims {} bytes", name, length));
  }

  NpyHeader header = DictionaryParser(read(length), name).parse();
  const std::optional<std::uint64_t> count = checked_element_count(header.shape);
  if (!count || *count * header.dtype->size > left) {
    throw UserError(fmt::format(
        "{} is truncated: its header promises {} {} values, but only {} bytes follow", name,
        header.shape.empty() ? "1" : shape_text(header.shape), header.dtype->name, left));
  }
  return header;
}

std::string npy_header_bytes(const Dtype& dtype, const Shape& shape) {
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 dtype.size == 1 ? '|' : '<', type_code(dtype),
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr std::size_t prefix = magic.size() + 4;
  text.append(63 - (prefix + text.size()) % 64, ' ').push_back('\n');  // data starts aligned
  const std::string version_and_length{1, 0, static_cast<char>(text.size()),
                                       static_cast<char>(text.size() >> 8)};
  return std::string(magic) + version_and_length + text;
}

}  // namespace kstudy
