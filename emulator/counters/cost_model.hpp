// From what a kernel asks of each part of the device to its predicted time, in nanoseconds.
// docs/model.md explains the terms and holds them against a GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/counters.hpp"

namespace kstudy::emulator {

// Work on different engines can overlap.
enum class Engine : std::uint8_t { compute, upload, download };

struct Work {
  Engine engine = Engine::compute;
  double time = 0;
};

class Engines {
 public:
  // When work that may start at `ready` ends.
  double finish_time(const Work& work, double ready);

 private:
  std::array<double, 3> busy_until_{};
};

struct ByLimit {
  std::array<double, limit_names.size()> values{};

  double& operator[](Limit limit) { return values[static_cast<std::size_t>(limit)]; }
  double operator[](Limit limit) const { return values[static_cast<std::size_t>(limit)]; }
};

struct Occupancy {
  std::uint64_t blocks = 0;
  unsigned block_threads = 0;
  unsigned wave_size = 32;
  unsigned blocks_that_fit = 1;  // on a compute unit
  unsigned compute_units = 1;

  unsigned block_waves() const { return (block_threads + wave_size - 1) / wave_size; }
  double resident_blocks() const {
    return std::min<double>(blocks, 1.0 * blocks_that_fit * compute_units);
  }
  // Of the threads that a compute unit can hold.
  double share_that_fits() const { return blocks_that_fit * block_threads / 2048.0; }
};

// Between the L2 cache and memory.
struct MemoryTraffic {
  double bytes = 0;
  double written = 0;  // of those
  double fills = 0;    // of sectors that were stored in part
};

// What all the blocks of a kernel ask for.
struct Demand {
  double idle_share = 0;  // of the blocks, which find no work
  ByLimit busy{};         // for the parts of a compute unit, summed over all units
  ByLimit busiest{};      // of one block, which no other unit can take from it
  MemoryTraffic memory{};
  double lifetimes = 0;
  double longest_lifetime = 0;
  double busy_in_lifetimes = 0;  // what those hold of `busy`
  double load_waits = 0;         // what they hold of waiting for global memory
};

// The time that each limit alone would take, and that all take together.
struct Prediction {
  ByLimit limits{};
  double time = 0;
};

// From one barrier to the next, a block waits `chain` for its slowest wave and keeps its compute
// unit `busy`. Returns how much of the latter does not hide behind the former.
double exposed_time(double chain, double busy, double loop_weight);
Prediction predict_kernel(const Demand& demand, const Occupancy& occupancy);

}  // namespace kstudy::emulator
