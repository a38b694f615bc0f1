// Seeded properties of the .npz and .safetensors readers, and bf16 on the host.
#include <doctest/doctest.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <random>
#include <sstream>

#include "base/user_error.hpp"
#include "harness/arrays/npz.hpp"
#include "harness/arrays/safetensors.hpp"

using namespace kstudy;

namespace {

using Arrays = std::vector<NamedArray>;

Arrays random_arrays(std::mt19937& random) {
  Arrays arrays;
  for (char name = 'a', end = static_cast<char>('b' + random() % 3); name < end; ++name) {
    Shape shape(random() % 4);
    for (std::uint64_t& side : shape) side = random() % 5;
    Array array(all_dtypes()[random() % all_dtypes().size()].name, shape);
    for (char& byte : array.as<char>()) byte = static_cast<char>(random());
    arrays.push_back({{name}, std::move(array)});
  }
  return arrays;
}

std::string safetensors_bytes(const Arrays& arrays) {
  std::ostringstream header;
  std::string data;
  for (const auto& [name, array] : arrays) {
    std::string dtype(array.dtype().name);
    for (char& c : dtype) c = static_cast<char>(std::toupper(c));
    std::string shape = shape_text(array.shape());
    std::ranges::replace(shape, 'x', ',');
    header << '"' << name << R"(":{"dtype":")" << dtype << R"(","shape":[)" << shape
           << R"(],"data_offsets":[)" << data.size() << ',';
    data.append(array.as<char>().begin(), array.as<char>().end());
    header << data.size() << "]},";
  }
  const std::string text = '{' + header.str() + R"("__metadata__":{}})";
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data;
}

struct Sample {
  explicit Sample(std::mt19937& random)
      : arrays(random_arrays(random)),
        is_npz(random() % 2 == 0),
        file(is_npz ? npz_bytes(arrays) : safetensors_bytes(arrays)) {}

  // Backwards, since nothing says in which order a run reads them.
  Arrays read() const {
    const auto stored =
        (is_npz ? list_npz : list_safetensors)(std::make_shared<std::istringstream>(file), "file");
    Arrays found(stored.size());
    for (std::size_t i = stored.size(); i-- > 0;) found[i] = {stored[i].name, stored[i].read()};
    return found;
  }

  Arrays arrays;
  bool is_npz;
  std::string file;
};

// But for the name, which no checksum covers.
bool same(const NamedArray& a, const NamedArray& b) {
  return &a.array.dtype() == &b.array.dtype() && a.array.shape() == b.array.shape() &&
         std::ranges::equal(a.array.bytes(), b.array.bytes());
}

}  // namespace

TEST_CASE("arrays of any type and shape come back from an archive as they went in") {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const Sample sample(random);
    const Arrays found = sample.read();
    REQUIRE(std::ranges::equal(found, sample.arrays, same));
    REQUIRE(found.back().name == sample.arrays.back().name);
  }
}

TEST_CASE("an archive cut anywhere is refused") {
  std::mt19937 random(2);
  for (int round = 0; round < 1000; ++round) {
    Sample sample(random);
    sample.file.resize(random() % sample.file.size());
    REQUIRE_THROWS_AS(sample.read(), UserError);
  }
}

TEST_CASE("a damaged archive is refused by name, and an .npz never gives other values") {
  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 4000; ++round) {
    Sample sample(random);
    sample.file[random() % sample.file.size()] =
        static_cast<char>(random() % 2 == 0 ? random() : '0' + random() % 10);
    try {
      const Arrays found = sample.read();
      if (sample.is_npz) REQUIRE(std::ranges::equal(found, sample.arrays, same));
    } catch (const UserError& error) {
      REQUIRE(std::string(error.what()).starts_with("file "));
      ++refused;
    }
  }
  CHECK(refused > 1000);
}

TEST_CASE("bf16 rounds once, to the nearest and a tie to even") {
  CHECK(HostBfloat16(1 + 0x1p-8).bits == 0x3f80);
  CHECK(HostBfloat16(1 + 0x1p-8 + 0x1p-40).bits == 0x3f81);
  CHECK(HostBfloat16(-1 - 0x3p-8).bits == 0xbf82);
  CHECK(HostBfloat16(-1 - 0x3p-8 + 0x1p-40).bits == 0xbf81);
  CHECK(HostBfloat16(0x1p-133).bits == 0x0001);
  CHECK(HostBfloat16(-1e-60).bits == 0x8000);
  CHECK(HostBfloat16(1e39).bits == 0x7f80);
  CHECK(HostBfloat16(-HUGE_VAL).bits == 0xff80);
  CHECK(std::isnan(float{HostBfloat16(std::nan(""))}));
}
