#include "harness/arrays/npy.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "base/user_error.hpp"
#include "harness/arrays/widen.hpp"

using namespace kstudy;

namespace {

std::string npy_file(const std::string& dictionary, const std::string& data, int version = 1) {
  std::string file = std::string("\x93NUMPY") + static_cast<char>(version) + '\0';
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i) {
    file += static_cast<char>(dictionary.size() >> (8 * i));
  }
  return file + dictionary + data;
}

Array read(const std::string& bytes) {
  std::istringstream file(bytes);
  const NpyHeader header = read_npy_header(file, "a.npy");
  return read_npy_data(file, header, "a.npy");
}

std::string text_of(const Array& array) {
  return {array.as<char>().begin(), array.as<char>().end()};
}

// A file of random type, shape and layout, with the row-major bytes that it stands for.
struct Sample {
  explicit Sample(std::mt19937& random)
      : dtype(all_dtypes()[random() % all_dtypes().size()]), shape(random() % 4) {
    for (std::uint64_t& side : shape) side = random() % 5;
    row_major.resize(element_count(shape) * dtype.size);
    for (char& byte : row_major) byte = static_cast<char>(random());

    const bool fortran = random() % 2 == 0;
    const bool big_endian = random() % 2 == 0;
    std::string data = fortran ? column_major() : row_major;
    const std::ptrdiff_t part = dtype.kind == 'c' ? dtype.size / 2 : dtype.size;
    for (auto at = data.begin(); big_endian && at != data.end(); at += part)
      std::reverse(at, at + part);

    const char kind = dtype.name == "bf16" ? 'V' : dtype.kind;
    std::ostringstream header;
    header << "{'descr': '" << (big_endian ? '>' : '<') << kind << dtype.size
           << "', 'fortran_order': " << (fortran ? "True" : "False") << ", 'shape': (";
    for (const std::uint64_t side : shape) header << side << ", ";
    header << "), }" << std::string(random() % 64, ' ') << '\n';
    file = npy_file(header.str(), data, static_cast<int>(1 + random() % 3));
  }

  std::string column_major() const {
    Shape sides = shape;
    sides.resize(3, 1);
    std::string data;
    for (std::size_t k = 0; k < sides[2]; ++k) {
      for (std::size_t j = 0; j < sides[1]; ++j) {
        for (std::size_t i = 0; i < sides[0]; ++i) {
          data += row_major.substr(((i * sides[1] + j) * sides[2] + k) * dtype.size, dtype.size);
        }
      }
    }
    return data;
  }

  Dtype dtype;
  Shape shape;
  std::string row_major;
  std::string file;
};

}  // namespace

TEST_CASE("any type, shape, order and version of .npy reads as the same row-major array") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const Sample sample(random);
    const Array array = read(sample.file);
    REQUIRE(array.dtype().name == sample.dtype.name);
    REQUIRE(array.shape() == sample.shape);
    REQUIRE(text_of(array) == sample.row_major);
  }
}

TEST_CASE("a .npy file cut anywhere is refused") {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    const Sample sample(random);
    REQUIRE_THROWS_AS(read(sample.file.substr(0, random() % sample.file.size())), UserError);
  }
}

TEST_CASE("a damaged .npy file is refused by name, or gives no more bytes than it holds") {
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string file = Sample(random).file;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      file[random() % file.size()] =
          static_cast<char>(random() % 2 == 0 ? random() : '0' + random() % 10);
    }
    try {
      const Array array = read(file);
      REQUIRE(array.bytes().size() < file.size());
    } catch (const UserError& error) {
      REQUIRE(std::string(error.what()).starts_with("a.npy "));
      ++refused;
    }
  }
  CHECK(refused > 1000);
}

TEST_CASE("a shape whose product wraps around is refused") {
  const std::string file = npy_file(
      "{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "1234");
  CHECK_THROWS_AS(read(file), UserError);
}

TEST_CASE("a written header is what NumPy writes") {
  const std::string header = npy_header_bytes(dtype_named("f32"), {7});
  CHECK(header.size() == 128);
  CHECK(header.substr(10, 57) == "{'descr': '<f4', 'fortran_order': False, 'shape': (7,), }");
  CHECK(header.back() == '\n');
}

TEST_CASE("integers widen to the narrowest type that holds them") {
  const std::vector<std::string> offered{"f32", "i32", "i64"};
  CHECK(dtype_for(dtype_named("bool"), offered) == "i32");
  CHECK(dtype_for(dtype_named("u16"), offered) == "i32");
  CHECK(dtype_for(dtype_named("u32"), offered) == "i64");
  CHECK(dtype_for(dtype_named("u64"), offered) == "i64");
  CHECK_FALSE(dtype_for(dtype_named("c64"), offered));
}

TEST_CASE("u64 widens only while its values, and for a sum their total, fit") {
  Array array("u64", {2});
  std::ranges::fill(array.as<std::uint64_t>(), std::uint64_t{1} << 62);
  CHECK(widen(array, "i64", false, "a.npy").as<std::int64_t>()[1] == 4611686018427387904);
  CHECK_THROWS_AS(widen(array, "i64", true, "a.npy"), UserError);
  array.as<std::uint64_t>()[0] *= 2;
  CHECK_THROWS_AS(widen(array, "i64", false, "a.npy"), UserError);
}
