// The commands that work on saved reports. Each returns the exit status or throws UserError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/flags/command_line.hpp"

namespace kstudy {

// An empty `output` means standard output.
int report_command(const std::filesystem::path& file, const std::string& format,
                   const std::filesystem::path& output);

int compare_command(const CompareOptions& options);

int merge_command(const std::vector<std::filesystem::path>& files,
                  const std::filesystem::path& output);

}  // namespace kstudy
