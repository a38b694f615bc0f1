// .npz: a zip archive with one .npy file for each array.
#pragma once

#include <span>
#include <vector>

#include "harness/arrays/named_array.hpp"

namespace kstudy {

// Throws a UserError that starts with `name`.
std::vector<StoredArray> list_npz(const SharedStream& file, const std::string& name);

// The bytes of an archive, not compressed, as numpy.savez writes it.
std::string npz_bytes(std::span<const NamedArray> arrays);

}  // namespace kstudy
