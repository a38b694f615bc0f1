// The commands that need only the list of studies and variants, and so no device.
#pragma once

#include "harness/flags/command_line.hpp"

namespace kstudy {

int list_command(const ListOptions& options);
int new_command(const NewOptions& options);

}  // namespace kstudy
