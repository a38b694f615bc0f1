// .safetensors: the length of a JSON header, that header, and the arrays' bytes.
#pragma once

#include <vector>

#include "harness/arrays/named_array.hpp"

namespace kstudy {

// Throws a UserError that starts with `name`.
std::vector<StoredArray> list_safetensors(const SharedStream& file, const std::string& name);

}  // namespace kstudy
