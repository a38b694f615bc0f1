// Arrays with names, in memory and in files.
#pragma once

#include <kstudy/array.hpp>

#include <functional>
#include <istream>
#include <memory>
#include <string>

namespace kstudy {

struct NamedArray {
  std::string name;
  Array array;
};

// What a file's header says, so that an array can be refused before its data is in memory.
struct StoredArray {
  std::string name;
  const Dtype* dtype;
  Shape shape;
  std::function<Array()> read;  // throws UserError
};

// A seekable stream, which the StoredArrays of a file keep open.
using SharedStream = std::shared_ptr<std::istream>;

}  // namespace kstudy
