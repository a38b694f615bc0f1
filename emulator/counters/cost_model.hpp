// The modelled cost: cycles that one compute unit would take, given its share of the device's
// bandwidth. docs/model.md explains the terms and holds them against a GPU.
#pragma once

#include <array>
#include <cstdint>

namespace kstudy::emulator {

// Work on different engines can overlap.
enum class Engine : std::uint8_t { compute, upload, download };

struct Work {
  Engine engine = Engine::compute;
  double cycles = 0;
};

class Engines {
 public:
  // When work that may start at `ready` ends.
  double finish_time(const Work& work, double ready);

 private:
  std::array<double, 3> busy_until_{};
};

// What one wave waits for between two barriers.
struct Stalls {
  std::uint64_t memory_trips = 0;
  std::uint64_t exchanges = 0;  // shuffles and shared loads
  unsigned loads_in_flight = 0;
};

inline constexpr unsigned most_loads_in_flight = 8;

struct KernelTotals {
  std::uint64_t device_sectors = 0;    // distinct ones read, plus distinct ones written
  std::uint64_t sectors = 0;           // summed over requests
  std::uint64_t partial_sectors = 0;   // of those, the ones that a store fills only in part
  std::uint64_t uploaded_sectors = 0;  // loaded from pinned memory
  std::uint64_t downloaded_sectors = 0;
  std::uint64_t passes = 0;  // through the load-store unit: cache lines, bank passes and shuffles
  std::uint64_t atomic_passes = 0;
  std::uint64_t steps = 0;  // branches, accesses and calls, each once for a wave
  double block_cycles = 0;  // of each block's slowest waves, summed
};

double phase_cycles(const Stalls& stalls);
Work kernel_work(const KernelTotals& totals, std::uint64_t blocks, unsigned block_waves,
                 unsigned resident_blocks);
// `bytes` count once for each direction in which they cross the engine's link.
Work transfer_work(Engine engine, std::uint64_t bytes);

}  // namespace kstudy::emulator
