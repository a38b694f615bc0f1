// A study whose one case, operands and reference come from --input and --expected.
#pragma once

#include <kstudy/study.hpp>

#include <optional>
#include <vector>

#include "harness/arrays/named_array.hpp"
#include "harness/flags/options.hpp"

namespace kstudy {

class FileProblem {
 public:
  // Reads the headers alone, so that the case can be refused before its data is in memory.
  FileProblem(Study blank, const RunOptions& options);
  FileProblem(const FileProblem&) = delete;
  FileProblem& operator=(const FileProblem&) = delete;

  const Study& study() const { return study_; }

  // For Case::values: it tells two sets of inputs apart. Reads every file, and so finds damage.
  std::string values_label();

 private:
  struct Source {
    StoredArray stored;
    std::optional<Array> loaded{};

    const Array& array() { return loaded ? *loaded : loaded.emplace(stored.read()); }
  };

  std::vector<Operand> operands() const;
  Outputs references(const RunOptions& options);

  std::vector<Source> inputs_;
  std::vector<Source> expected_;
  Study study_;
};

}  // namespace kstudy
