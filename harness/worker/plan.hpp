// From the flags to the list of jobs. Whatever is wrong with the flags is refused here.
#pragma once

#include "harness/backends/device.hpp"
#include "harness/flags/options.hpp"
#include "harness/protocol/messages.hpp"
#include "harness/worker/user_files.hpp"

namespace kstudy {

// Throws UserError.
Plan make_plan(const RunOptions& options, Device& device, UserFiles& files);

}  // namespace kstudy
