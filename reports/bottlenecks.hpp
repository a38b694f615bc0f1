// Puts the model's findings into words.
#pragma once

#include <string>

#include "base/counters.hpp"

namespace kstudy {

// Names the limit that binds, the line, what would be good, and the next step. Empty if the model
// found no limit.
std::string bottleneck_sentence(const Counters& counters);

}  // namespace kstudy
