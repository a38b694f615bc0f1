#pragma once

#include <cstdint>
#include <memory>

#include "harness/backends/device.hpp"

namespace kstudy::gpu {

std::unique_ptr<Timer> make_timer(std::uint64_t flush_bytes);
std::unique_ptr<CeilingRun> make_ceiling(Ceiling kind, std::uint64_t bytes, std::uint64_t written,
                                         bool pinned);

}  // namespace kstudy::gpu
