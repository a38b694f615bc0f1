// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <kstudy/array.hpp>

#include <cstdint>
#include <istream>
#include <string>

namespace kstudy {

struct NpyHeader {
  const Dtype* dtype = nullptr;
  Shape shape{};
  bool swapped = false;  // not in this machine's byte order
  bool fortran_order = false;
};

// Leaves `file`, which must be seekable, at the data, and has checked that all of it is there.
// Throws a UserError that starts with `name`.
NpyHeader read_npy_header(std::istream& file, const std::string& name);
// For a stream that cannot seek, and has `left` bytes.
NpyHeader read_npy_header(std::istream& file, std::uint64_t left, const std::string& name);

std::string npy_header_bytes(const Dtype& dtype, const Shape& shape);

}  // namespace kstudy
