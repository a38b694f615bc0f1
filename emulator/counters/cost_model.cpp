#include "emulator/counters/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "emulator/counters/requests.hpp"

namespace kstudy::emulator {
namespace {

// Round figures for an H100: 132 compute units at 1.75 GHz share 3000 GB/s of memory and 55 GB/s
// each way to the host.
constexpr double memory_bytes_per_cycle = 13;
constexpr double link_bytes_per_cycle = 0.24;
constexpr double cache_cycles_per_sector = 1;
constexpr double cycles_per_partial_sector = 1.5;
constexpr double cycles_per_atomic_pass = 4;
// A step stands for the arithmetic around it too, and four instructions issue in a cycle.
constexpr double cycles_per_step = 0.35;

constexpr double memory_latency = 700;
constexpr double exchange_latency = 20;
constexpr double barrier_latency = 30;
constexpr double block_start_latency = 100;
// A block keeps its place until its last wave has started and finished.
constexpr double wave_start_latency = 40;

// Far less than a real launch, because counters are taken on a small shape that stands for a large
// one, where launches hardly matter.
constexpr double launch_cycles = 500;

}  // namespace

double Engines::finish_time(const Work& work, double ready) {
  double& busy_until = busy_until_[static_cast<int>(work.engine)];
  return busy_until = std::max(busy_until, ready) + work.cycles;
}

double phase_cycles(const Stalls& stalls) {
  return stalls.memory_trips * memory_latency + stalls.exchanges * exchange_latency +
         barrier_latency;
}

Work kernel_work(const KernelTotals& totals, std::uint64_t blocks, unsigned block_waves,
                 unsigned resident_blocks) {
  const double memory = 1.0 * totals.device_sectors * sector_bytes / memory_bytes_per_cycle;
  const double link = std::max(totals.uploaded_sectors, totals.downloaded_sectors) * sector_bytes /
                      link_bytes_per_cycle;
  const double cache = totals.sectors * cache_cycles_per_sector +
                       totals.partial_sectors * cycles_per_partial_sector +
                       totals.atomic_passes * cycles_per_atomic_pass;
  const double issue = totals.passes + totals.steps * cycles_per_step;
  const double start = block_start_latency + block_waves * wave_start_latency;
  const double waiting = (totals.block_cycles + blocks * start) / resident_blocks;
  // The largest bound rules, but one close behind it also slows the kernel.
  const double cycles = std::hypot(std::hypot(memory, link, cache), issue, waiting);
  return {Engine::compute, launch_cycles + cycles};
}

Work transfer_work(Engine engine, std::uint64_t bytes) {
  return {engine, launch_cycles + bytes / (engine == Engine::compute ? memory_bytes_per_cycle
                                                                     : link_bytes_per_cycle)};
}

}  // namespace kstudy::emulator
