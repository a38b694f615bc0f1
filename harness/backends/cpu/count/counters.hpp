// Counts, for each source line, what the replay finds that a wave does together.
#pragma once

#include "harness/backends/cpu/check/shadow.hpp"
#include "harness/backends/cpu/count/cost_model.hpp"
#include "harness/backends/cpu/run/block.hpp"

namespace kstudy {
struct Counters;
}

namespace kstudy::emulator {

inline constinit bool counting = false;

struct LoggedAccess {
  std::uintptr_t address;
  std::size_t bytes;
  Use use;
  Space space;
  std::uint32_t site = 0;
};

// In a trail, a place with this bit is followed by a LoggedAccess.
inline constexpr std::uint64_t access_follows = 1;
inline constexpr std::size_t access_words = sizeof(LoggedAccess) / sizeof(std::uint64_t);

void log_access(GpuThread& thread, const CodeSite& site, LoggedAccess access);

// The trails of these lanes all stand at the same access.
void count_request(const Wave& wave, Lanes together);
void count_call(const Wave& wave, Lanes together, Wait wait);
void count_steps(std::uint64_t steps);
// At a barrier, and at the end of a block.
void count_phase_end();
Work count_kernel_end(std::uint64_t blocks, std::size_t shared_bytes);
void count_copy(std::uint64_t bytes);

// Leaves the counts at zero.
Counters take_counters();

}  // namespace kstudy::emulator
