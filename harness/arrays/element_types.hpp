// From an element type's description to its C++ type on the host.
#pragma once

#include <kstudy/array.hpp>

#include <cstdint>

namespace kstudy {

// A complex element has two parts; any other is its own.
inline std::size_t parts_of(const Dtype& dtype) { return dtype.kind == 'c' ? 2 : 1; }

inline bool is_integer(const Dtype& dtype) { return dtype.kind != 'f' && dtype.kind != 'c'; }

// Calls `visit` with a value of the type of one part.
template <class Visit>
auto with_part_type(const Dtype& dtype, Visit visit) {
  const std::size_t size = dtype.size / parts_of(dtype);
  if (!is_integer(dtype)) {
    if (size != 2) return size == 4 ? visit(float{}) : visit(double{});
    return dtype.name.front() == 'b' ? visit(HostBfloat16{}) : visit(_Float16{});
  }
  const bool is_signed = dtype.kind == 'i';
  if (size == 1) return is_signed ? visit(std::int8_t{}) : visit(std::uint8_t{});
  if (size == 2) return is_signed ? visit(std::int16_t{}) : visit(std::uint16_t{});
  if (size == 4) return is_signed ? visit(std::int32_t{}) : visit(std::uint32_t{});
  return is_signed ? visit(std::int64_t{}) : visit(std::uint64_t{});
}

}  // namespace kstudy
