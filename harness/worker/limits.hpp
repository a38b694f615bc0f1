// Refuses a case that is too large, before any work starts.
#pragma once

#include "harness/backends/device.hpp"
#include "harness/flags/options.hpp"
#include "harness/protocol/messages.hpp"

namespace kstudy {

// Throws UserError.
void require_room(const Study& study, const Job& job, const DeviceInfo& device, bool on_gpu,
                  const RunOptions& options);

}  // namespace kstudy
