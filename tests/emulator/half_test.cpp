#include <doctest/doctest.h>
#include <hip/detail/entry_points.h>

#include <cmath>

namespace kstudy::emulator {
namespace {

TEST_CASE("halves have the values that IEEE 754 gives their bits") {
  CHECK(half_to_float(0x3c00) == 1);
  CHECK(half_to_float(0xc100) == -2.5F);
  CHECK(half_to_float(0x7bff) == 65504);
  CHECK(half_to_float(0x0001) == 0x1p-24F);
  CHECK(half_to_float(0xfc00) == -INFINITY);
  CHECK(std::isnan(half_to_float(0x7c01)));
  CHECK(half_from_double(-0.0) == 0x8000);
  CHECK(half_from_double(65519.9) == 0x7bff);
  CHECK(half_from_double(65520) == 0x7c00);
  CHECK(std::isnan(half_to_float(half_from_double(NAN))));
}

TEST_CASE("a number rounds to the nearest half, and a tie to the even one") {
  int wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const double low = half_to_float(bits);
    const double middle = (low + half_to_float(bits + 1)) / 2;
    if (half_from_double(low) != bits || half_from_double(middle) != bits + bits % 2 ||
        half_from_double(std::nextafter(middle, 0)) != bits ||
        half_from_double(std::nextafter(middle, INFINITY)) != bits + 1) {
      ++wrong;
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace kstudy::emulator
