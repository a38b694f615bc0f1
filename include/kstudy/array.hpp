// Host arrays, as a study fills and reads them.
#pragma once

#include <kstudy/case.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kstudy {

struct Dtype {
  std::string_view name;  // bool, u8 to u64, i8 to i64, f16, bf16, f32, f64, c64, c128
  char kind;              // NumPy's letter: b, u, i, f or c
  std::size_t size;
};

std::span<const Dtype> all_dtypes();
const Dtype& dtype_named(std::string_view name);

// A bf16 element on the host: the upper half of a float.
struct HostBfloat16 {
  std::uint16_t bits;

  HostBfloat16() = default;
  explicit HostBfloat16(double value);  // to nearest, ties to even
  operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
};

// A row-major array. Its bytes start out indeterminate.
class Array {
 public:
  Array() = default;
  Array(std::string_view dtype, Shape shape);

  const Dtype& dtype() const { return *dtype_; }
  const Shape& shape() const { return shape_; }
  std::size_t size() const { return size_; }
  std::span<std::byte> bytes() { return {bytes_.get(), size_ * dtype_->size}; }
  std::span<const std::byte> bytes() const { return {bytes_.get(), size_ * dtype_->size}; }

  template <class T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(bytes_.get()), bytes().size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(bytes_.get()), bytes().size() / sizeof(T)};
  }

  // An element of any type as a number; the real part of a complex one.
  double get(std::size_t index) const;
  // Rounds to the element type. A complex element gets `value` and `-value` as its parts.
  void set(std::size_t index, double value);

 private:
  const Dtype* dtype_ = &dtype_named("u8");
  Shape shape_;
  std::size_t size_ = 0;
  std::unique_ptr<std::byte[]> bytes_;
};

// Calls `work(begin, end)` on pieces of [0, count), on several cores when `count` is large.
// The pieces are `piece_size` long on every machine, so results per piece are repeatable.
inline constexpr std::size_t piece_size = std::size_t{1} << 20;
void for_each_piece(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

// Random bits that depend on the seed and the index alone, so any thread can draw any element.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t x = seed + (index + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// Uniform in [low, high).
constexpr double random_between(std::uint64_t seed, std::uint64_t index, double low, double high) {
  return low + (high - low) * static_cast<double>(random_bits(seed, index) >> 11) * 0x1p-53;
}

// Sets every element to `value(index)`.
template <class Value>
void fill_with(Array& array, Value value) {
  for_each_piece(array.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) array.set(i, value(i));
  });
}

// Integers get random bits, and floats finite values in [-0.5, 1.5): a sum of them is never near 0.
void fill_random(Array& array, std::uint64_t seed);

}  // namespace kstudy
