// The files of --input and --expected, opened when a study first needs them.
#pragma once

#include <optional>

#include "harness/worker/file_problem.hpp"
#include "harness/worker/input_file.hpp"
#include "harness/worker/registry.hpp"

namespace kstudy {

class UserFiles {
 public:
  explicit UserFiles(const RunOptions& options) : options_(options) {}

  // The registered study, or for one that is `from_files`, what the files make of it.
  const Study& study(const std::string& name) {
    const Study& registered = study_named(name);
    return registered.from_files ? problem(registered).study() : registered;
  }

  FileProblem& problem(const Study& study) {
    return problem_ ? *problem_ : problem_.emplace(study, options_);
  }

  // The one array that stands in for another study's first input; null if there is none.
  InputFile* input_for(const Study& study) {
    if (study.from_files || options_.inputs.empty()) return nullptr;
    return input_ ? &*input_ : &input_.emplace(options_.inputs.front());
  }

 private:
  const RunOptions& options_;
  std::optional<FileProblem> problem_;
  std::optional<InputFile> input_;
};

}  // namespace kstudy
