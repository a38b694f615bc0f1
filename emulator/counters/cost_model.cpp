#include "emulator/counters/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "emulator/counters/device_figures.hpp"

namespace kstudy::emulator {
namespace {

// Why too few waves are at hand to hide each other's waits.
Limit cause_of_waiting(const Demand& demand, const Occupancy& grid) {
  const double room = 1.0 * grid.compute_units * grid.blocks_that_fit;
  if (grid.blocks * (1 - demand.idle_share) < room / 3) return Limit::small_grid;
  if (grid.share_that_fits() < 0.4) return Limit::occupancy;
  const double waits =
      demand.lifetimes - demand.busy_in_lifetimes - grid.blocks * figures::block_overhead;
  return demand.load_waits > waits / 2 ? Limit::load_latency : Limit::serial_steps;
}

// The busiest part rules, but one close behind it makes queues, which slow the kernel too.
double together(std::span<const double> times) {
  double powers = 0;
  for (const double time : times) powers += std::pow(time, figures::norm_of_parts);
  return std::pow(powers, 1 / figures::norm_of_parts);
}

// For a kernel that only streams. Memory starts slowly, but the last stores need not reach it.
double time_at_the_ends(const MemoryTraffic& traffic, double streaming) {
  return std::min(streaming, figures::memory_ramp) -
         std::min(traffic.written, figures::unwritten_bytes) / figures::memory_bytes_per_ns;
}

}  // namespace

double Engines::finish_time(const Work& work, double ready) {
  double& busy_until = busy_until_[static_cast<int>(work.engine)];
  return busy_until = std::max(busy_until, ready) + work.time;
}

// Waves leave a barrier together, so at first they queue up. After one trip to memory they have
// spread out, and one works while the others wait.
double exposed_time(double chain, double busy, double loop_weight) {
  const double trip = figures::memory_latency * loop_weight;
  return busy * trip / std::max(chain, trip);
}

Prediction predict_kernel(const Demand& demand, const Occupancy& grid) {
  const auto blocks = static_cast<double>(grid.blocks);
  const double blocks_a_unit = std::ceil(blocks / grid.compute_units);
  const double rounds = std::max(1.0, blocks_a_unit / grid.blocks_that_fit);

  ByLimit limits = demand.busy;
  for (const Limit limit :
       {Limit::instructions, Limit::banks, Limit::constant_reads, Limit::serial_steps}) {
    limits[limit] *= blocks_a_unit / blocks;
  }
  limits[Limit::l2_cache] *= std::max(blocks_a_unit / blocks, 1 / figures::units_that_fill_l2);
  for (std::size_t i = 0; i < limits.values.size(); ++i)
    limits.values[i] = std::max(limits.values[i], demand.busiest.values[i]);
  limits[Limit::l2_cache] =
      together(std::array{limits[Limit::l2_cache], demand.memory.fills * figures::l2_fill});
  limits[Limit::memory] = demand.memory.bytes / figures::memory_bytes_per_ns;
  // The blocks of the last round reach their atomics together, with no other work left to do.
  const double last_atomics = limits[Limit::atomics] / rounds;
  limits[Limit::atomics] -= last_atomics;
  const double busy = together(limits.values);

  const double waiting = std::max(demand.lifetimes / blocks * rounds, demand.longest_lifetime);
  const double in_both = std::min(demand.busy_in_lifetimes / blocks * rounds, busy);
  double& for_waiting = limits[cause_of_waiting(demand, grid)];
  for_waiting = std::max(for_waiting, waiting - in_both);
  limits[Limit::atomics] += last_atomics;
  limits[Limit::block_starts] = blocks_a_unit * figures::block_start;
  const double running = std::sqrt(busy * busy + waiting * waiting - in_both * in_both);
  const double time = together(std::array{running, limits[Limit::block_starts]}) + last_atomics;
  return {limits, time + time_at_the_ends(demand.memory, limits[Limit::memory]) *
                             limits[Limit::memory] / time};
}

}  // namespace kstudy::emulator
