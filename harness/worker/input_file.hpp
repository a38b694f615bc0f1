// The array that --input names.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "harness/arrays/npy_header.hpp"

namespace kstudy {

class InputFile {
 public:
  // Reads the header alone, so that a case can be refused before its data is in memory.
  explicit InputFile(std::string path);

  const std::string& name() const { return name_; }
  const NpyHeader& header() const { return header_; }

  // The elements in the case's type. Valid until the next call.
  const Array& array_for(const Case& problem);

  // For Case::values: it tells two files of one shape apart.
  std::string values_label();

 private:
  const Array& array();

  std::string name_;
  std::ifstream file_;
  NpyHeader header_;
  std::optional<Array> array_;
  Array widened_;
};

}  // namespace kstudy
