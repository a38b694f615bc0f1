#include "harness/worker/input_file.hpp"

#include <fmt/core.h>

#include "base/input.hpp"
#include "harness/arrays/digest.hpp"
#include "harness/arrays/npy.hpp"
#include "harness/arrays/widen.hpp"

namespace kstudy {

InputFile::InputFile(std::string path)
    : name_(std::move(path)), file_(open_input(name_)), header_(read_npy_header(file_, name_)) {}

const Array& InputFile::array() {
  if (!array_) array_ = read_npy_data(file_, header_, name_);
  return *array_;
}

const Array& InputFile::array_for(const Case& problem) {
  if (problem.dtype == header_.dtype->name) return array();
  widened_ = widen(array(), problem.dtype, problem.op == "sum", name_);
  return widened_;
}

std::string InputFile::values_label() {
  return fmt::format("file-{:08x}", host_digest(array().bytes()) >> 32);
}

}  // namespace kstudy
