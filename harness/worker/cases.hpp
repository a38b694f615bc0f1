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
  bool only_failures = false;
  bool only_ranked = false;
};

// The flags ask for something that this study does not have.
struct Misfit {
  std::string reason;
};

// Throws Misfit.
std::vector<ChosenCase> choose_cases(const Study& study, const RunOptions& options,
                                     const InputFile* file, bool on_gpu);

// If the default suite compares nothing that a variant accepts, adds its cases once more, in the
// first type and operation that the variant accepts and the flags allow.
void add_accepted_cases(std::vector<ChosenCase>& cases, const Study& study,
                        const RunOptions& options, const std::function<bool(const Case&)>& accepts);

}  // namespace kstudy
