// Command lines as text that a shell reads back as the same words.
#pragma once

#include <span>
#include <string>

#include "harness/flags/options.hpp"

namespace kstudy {

std::string shell_command(std::span<const std::string> words);

// The command that runs this one result again.
std::string repeat_command(const std::string& program, const std::string& backend,
                           const RunOptions& options, const Result& result);

}  // namespace kstudy
