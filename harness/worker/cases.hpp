// Which cases of one study the flags ask for.
#pragma once

#include <kstudy/study.hpp>

#include <string>
#include <vector>

#include "harness/flags/options.hpp"
#include "harness/worker/input_file.hpp"

namespace kstudy {

struct ChosenCase {
  Case problem;
  bool compared = false;  // worth timing or counting, and not only checking
  bool limits_only = false;
};

// The flags ask for something that this study does not have.
struct Misfit {
  std::string reason;
};

// Throws Misfit.
std::vector<ChosenCase> choose_cases(const Study& study, const RunOptions& options,
                                     const InputFile* file, bool on_gpu);

}  // namespace kstudy
