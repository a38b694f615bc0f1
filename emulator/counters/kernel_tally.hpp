// Follows one kernel: counts what its waves do at each place, and what that asks of the device.
#pragma once

#include <cmath>
#include <set>
#include <span>
#include <unordered_map>

#include "emulator/checks/memory.hpp"
#include "emulator/checks/races.hpp"
#include "emulator/counters/atomics.hpp"
#include "emulator/counters/caches.hpp"
#include "emulator/counters/cost_model.hpp"
#include "emulator/counters/instruction_counts.hpp"
#include "emulator/counters/timeline.hpp"

namespace kstudy::emulator {

// Counts are kept in this many parts of one, since a sample's weights are not whole numbers.
inline constexpr double count_parts = 256;

// In global memory. A block past the end of the data may still store a partial result.
enum class Activity : std::uint8_t { none, stores, loads };

struct BlockTally {
  std::uint64_t number = 0;
  double weight = 1;  // how many blocks it stands for
  std::uint64_t serial = 0;
  Activity activity = Activity::none;
  std::vector<Timeline> waves{};
  double lifetime = 0;
  ByLimit ever_busy{};
  // Since its last barrier.
  ByLimit busy{};
  std::unordered_map<std::uintptr_t, double> swaps{};  // the time of each contended shared word
};

struct WaveTally {
  BlockTally& block;
  Timeline& timeline;

  double weight() const { return block.weight * timeline.loop_weight; }
  std::uint64_t parts() const { return std::llround(weight() * count_parts); }
};

struct PlaceTally {
  Counts counts{};
  ByLimit blame{};  // its part in each limit
  BufferTraffic* buffer = nullptr;
};

// A request's lanes, and where they go.
struct AddressedRequest {
  const Request& request;
  const std::uint64_t* addresses;  // by lane
  Space space;
  BufferTraffic* buffer;  // null unless it is global memory
};

class KernelTally {
 public:
  KernelTally(const Kernel& counted, const Occupancy& grid);

  void begin_block(BlockTally& block, std::uint64_t number, double weight);
  // Each instruction comes here before it runs, and some then go to the functions below.
  void count_instructions(const WaveTally& wave, const Instruction* first, const Instruction* end);
  void count_access(const WaveTally& wave, const AddressedRequest& access);
  void count_shuffle(const WaveTally& wave, std::uint16_t place, Lanes lanes, unsigned bytes);
  void count_barrier(const WaveTally& wave, std::uint16_t place);
  // At a barrier, and at the end of the block.
  void end_phase(BlockTally& block);
  // A block is given up in a loop whose end the sample cannot foresee.
  void cut_short() { is_incomplete_ = true; }
  // Once all blocks have ended, makes up for what the sample could not run.
  void complete();

  Prediction predict(const MemoryTraffic& of_buffers);
  // The number that says most about a limit; see Bottleneck::figure.
  double figure_for(Limit limit) const;
  bool has_work_queue() const { return atomics_.has_work_queue(); }
  const BufferTraffic& local_memory() const { return local_; }

  const Kernel* kernel;
  Occupancy occupancy;
  std::vector<PlaceTally> places;

 private:
  using Addresses = std::span<const LaneAddress>;

  const Compiled& compiled() const { return instruction_counts_[running_ - kernel->code.data()]; }
  void charge(const WaveTally& wave, std::uint16_t place, Limit limit, double time);
  void count_lanes(std::uint16_t place, unsigned active, std::uint64_t times);
  void add_step(const WaveTally& wave, std::uint16_t place, double latency);
  void count_local(const WaveTally& wave, const AddressedRequest& access);
  void count_shared(const WaveTally& wave, const Request& request, Addresses lanes);
  L1Cache::Misses pass_caches(const WaveTally& wave, const AddressedRequest& access,
                              const GlobalCost& cost, Addresses lanes);
  void count_load(const WaveTally& wave, const AddressedRequest& access, Addresses lanes);
  void count_write(const WaveTally& wave, const AddressedRequest& access, Addresses lanes);

  std::vector<Compiled> instruction_counts_;
  const Instruction* running_ = nullptr;
  Demand demand_;
  L1Cache l1_;
  Atomics atomics_;
  std::uintptr_t last_stored_sector_ = 0;  // unless a load has come since
  std::set<BufferTraffic*> buffers_;       // in global memory, that it has accessed
  BufferTraffic local_{"local memory"};
  std::vector<bool> is_in_local_memory_;  // by local array
  std::uint64_t blocks_begun_ = 0;
  std::array<double, 3> blocks_that_reach_{};  // each Activity
  bool is_incomplete_ = false;
  std::array<double, 2> host_bytes_{};  // loaded and stored
  double trips_ = 0;                    // to memory, by waves
  double bytes_in_trips_ = 0;
};

}  // namespace kstudy::emulator
