// The text of the files that `kstudy new` writes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/flags/command_line.hpp"
#include "harness/protocol/messages.hpp"

namespace kstudy {

// The baseline's source under the new name. A user's study has it among `with`.
std::string variant_starter(const StudyListing& study, const std::string& name,
                            const std::vector<std::string>& with);

// A variant that takes each array of the user's files by its name and type.
std::string arrays_starter(const std::string& name, const NewOptions& options);

// By file name.
std::map<std::string, std::string> study_starter(const std::string& name);

// With CUDA's names for HIP's.
std::string in_cuda(const std::string& text);

}  // namespace kstudy
