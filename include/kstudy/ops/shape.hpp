// How shapes, strides and axes are passed to the library, and the checks that its calls share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace kstudy::ops {

inline constexpr int max_rank = 32;

// One integer for each axis: a braced list, or a span, vector or array of any integer type.
class IntList {
 public:
  // Lets a braced list mix integer types, as in {batch, 3, image.size()}.
  struct Item {
    template <class Integer>
      requires std::is_integral_v<Integer>
    Item(Integer integer) : value(static_cast<std::int64_t>(integer)) {}
    std::int64_t value;
  };

  IntList() = default;

  IntList(std::initializer_list<Item> items) {
    for (const Item item : items) push_back(item);
  }

  template <class Range>
    requires requires(const Range& range) { Item(*std::begin(range)); }
  IntList(const Range& range) {
    for (const auto integer : range) push_back(integer);
  }

  void push_back(Item item) {
    if (size_ < max_rank) {
      values_[size_++] = item.value;
    } else {
      too_long_ = true;
    }
  }

  int size() const { return size_; }
  bool too_long() const { return too_long_; }  // it then holds the first max_rank
  std::int64_t operator[](int index) const { return values_[index]; }
  const std::int64_t* begin() const { return values_.data(); }
  const std::int64_t* end() const { return values_.data() + size_; }

 private:
  std::array<std::int64_t, max_rank> values_{};
  int size_ = 0;
  bool too_long_ = false;
};

namespace detail {

// No array is this large, and byte offsets below it fit in 64 bits.
inline constexpr std::int64_t max_elements = std::int64_t{1} << 56;

// The number of elements, or -1 for too many axes, a negative side or too large a product.
inline std::int64_t element_count(const IntList& shape) {
  std::int64_t product = 1;
  bool empty = false;
  for (const std::int64_t side : shape) {
    if (side < 0 || side > max_elements / product) return -1;
    empty |= side == 0;
    product *= side == 0 ? 1 : side;
  }
  return shape.too_long() ? -1 : empty ? 0 : product;
}

// Counts negative axes from the end. Fails if one is out of range or repeated.
inline bool resolve_axes(IntList& axes, int rank) {
  IntList resolved;
  std::uint64_t seen = 0;
  for (std::int64_t axis : axes) {
    if (axis < 0) axis += rank;
    if (axis < 0 || axis >= rank || (seen >> axis & 1) != 0) return false;
    seen |= std::uint64_t{1} << axis;
    resolved.push_back(axis);
  }
  if (axes.too_long()) return false;
  axes = resolved;
  return true;
}

// Whether an array of `count` elements can be at this address.
template <class T>
bool is_array(const T* array, std::int64_t count, std::size_t alignment = alignof(T)) {
  return count == 0 ||
         (array != nullptr && reinterpret_cast<std::uintptr_t>(array) % alignment == 0);
}

template <class T>
bool overlap(const T* a, std::int64_t a_count, const T* b, std::int64_t b_count) {
  const auto address = [](const T* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  return address(a) < address(b) + b_count * sizeof(T) &&
         address(b) < address(a) + a_count * sizeof(T);
}

}  // namespace detail
}  // namespace kstudy::ops
