#include <kstudy/array.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <thread>
#include <vector>

#include "harness/arrays/element_types.hpp"

namespace kstudy {

std::span<const Dtype> all_dtypes() {
  static constexpr auto dtypes = std::to_array<Dtype>({
      {"bool", 'b', 1},
      {"u8", 'u', 1},
      {"u16", 'u', 2},
      {"u32", 'u', 4},
      {"u64", 'u', 8},
      {"i8", 'i', 1},
      {"i16", 'i', 2},
      {"i32", 'i', 4},
      {"i64", 'i', 8},
      {"f16", 'f', 2},
      {"bf16", 'f', 2},
      {"f32", 'f', 4},
      {"f64", 'f', 8},
      {"c64", 'c', 8},
      {"c128", 'c', 16},
  });
  return dtypes;
}

const Dtype& dtype_named(std::string_view name) {
  const auto found = std::ranges::find(all_dtypes(), name, &Dtype::name);
  if (found == all_dtypes().end()) {
    throw std::invalid_argument("there is no element type " + std::string(name));
  }
  return *found;
}

HostBfloat16::HostBfloat16(double value) {
  // Rounding to a float with an odd last bit first keeps the second rounding from seeing a false
  // tie.
  const auto narrow = static_cast<float>(value);
  auto word = std::bit_cast<std::uint32_t>(narrow);
  if (std::abs(narrow) > std::abs(value)) --word;
  if (narrow != value) word |= 1;
  if (!std::isnan(value)) word += 0x7fff + ((word >> 16) & 1);
  bits = word >> 16;
}

Array::Array(std::string_view dtype, Shape shape)
    : dtype_(&dtype_named(dtype)),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      bytes_(std::make_unique_for_overwrite<std::byte[]>(size_ * dtype_->size)) {
  // A hint: a large case otherwise spends much of its time on page faults.
  constexpr std::size_t huge_page = 2 << 20;
  void* start = bytes_.get();
  std::size_t length = bytes().size();
  if (std::align(huge_page, huge_page, start, length) != nullptr) {
    madvise(start, length / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

double Array::get(std::size_t index) const {
  return with_part_type(*dtype_, [&]<class Part>(Part) {
    return static_cast<double>(as<Part>()[index * parts_of(*dtype_)]);
  });
}

void Array::set(std::size_t index, double value) {
  with_part_type(*dtype_, [&]<class Part>(Part) {
    Part* element = reinterpret_cast<Part*>(bytes_.get()) + index * parts_of(*dtype_);
    if (dtype_->kind == 'b') {
      element[0] = static_cast<Part>(value != 0);
    } else if constexpr (std::is_integral_v<Part>) {
      element[0] = static_cast<Part>(static_cast<std::int64_t>(value));  // wraps when narrow
    } else {
      element[0] = static_cast<Part>(value);
      if (dtype_->kind == 'c') element[1] = static_cast<Part>(-value);
    }
  });
}

void for_each_piece(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t pieces = (count + piece_size - 1) / piece_size;
  std::atomic<std::size_t> next = 0;
  const auto take_pieces = [&] {
    for (std::size_t piece = next++; piece < pieces; piece = next++) {
      work(piece * piece_size, std::min(count, (piece + 1) * piece_size));
    }
  };
  std::vector<std::jthread> helpers;
  if (pieces > 1) {
    const std::size_t threads = std::min<std::size_t>(pieces, std::thread::hardware_concurrency());
    while (helpers.size() + 1 < threads) helpers.emplace_back(take_pieces);
  }
  take_pieces();
}

void fill_random(Array& array, std::uint64_t seed) {
  const std::uint64_t mask = array.dtype().kind == 'b' ? 1 : ~std::uint64_t{0};
  with_part_type(array.dtype(), [&]<class Part>(Part) {
    const std::span<Part> parts = array.as<Part>();
    for_each_piece(parts.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if constexpr (std::is_integral_v<Part>) {
          parts[i] = static_cast<Part>(random_bits(seed, i) & mask);
        } else {
          // Clear of the f16 denormals, so that "finite" holds in the strictest sense.
          const double value = random_between(seed, i, -0.5, 1.5);
          parts[i] = static_cast<Part>(std::abs(value) < 0x1p-14 ? 1 + value : value);
        }
      }
    });
  });
}

}  // namespace kstudy
