// Whether one access of a kernel happens before another: by program order, barriers and calls
// across a wave (BlockOrder), or by fences and flags (Signals). Lanes are not taken to run in
// lockstep.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "emulator/checks/streams.hpp"
#include "emulator/code/instruction.hpp"
#include "emulator/code/lanes.hpp"

namespace kstudy::emulator {

struct Thread {
  unsigned wave;
  unsigned lane;
};

// An earlier access by a thread of the running kernel.
struct PastAccess {
  Epoch epoch;
  Thread thread;
  bool wrote;
};

// An instruction of some lanes, with enough to tell later what came before it in its block.
struct Moment {
  Epoch epoch;
  Epoch barrier;
  Epoch wave_call;
  unsigned wave;
  Lanes lanes;

  bool follows(Epoch earlier, unsigned by_wave, Lanes by) const {
    return earlier < epoch &&
           (earlier < barrier || (by_wave == wave && ((by & lanes) != 0 || earlier < wave_call)));
  }
  bool follows(const Moment& other) const { return follows(other.epoch, other.wave, other.lanes); }
};

// __syncwarp orders reads and writes. A shuffle or a vote orders only reads: they have returned
// their values by then, but a write may still be on its way.
struct WaveCall {
  Epoch epoch;
  Lanes callers;
  Lanes mask;
  bool orders_writes;
  std::uint16_t place;
  Lanes fenced;  // whose writes a fence has seen home already
};

class BlockOrder {
 public:
  std::uint64_t number = 0;  // in the grid
  Epoch start = 0;
  Epoch slice = 0;    // when it last began to run
  Epoch barrier = 0;  // its last, or its start

  void begin(std::uint64_t block, unsigned waves, Epoch now);
  void pass_barrier(Epoch now);
  void add_call(unsigned wave, const WaveCall& call);

  bool orders(const PastAccess& access, Thread later) const;
  // A __syncwarp since the access, called by either thread, whose mask lacks one of them.
  const WaveCall* call_with_wrong_mask(const PastAccess& access, Thread later) const;
  Moment moment(unsigned wave, Lanes lanes, Epoch now) const;

 private:
  std::vector<std::vector<WaveCall>> calls_;  // by wave, since the last barrier
};

// Data passes between threads like this. Each step is by the same thread as the one before, or by
// one that the block orders after it:
//
//   write data -> fence -> publish a flag ~~> observe the flag -> fence -> read data
class Signals {
 public:
  bool is_empty() const { return blocks_.empty(); }
  void fence(std::uint64_t block, const Moment& when, Scope scope, MemoryOrder order);
  void publish(std::uint64_t block, const Moment& when, std::uint64_t location);
  void observe(std::uint64_t block, const Moment& when, std::uint64_t location);

  // Only a plain read from another block needs the second fence, since it may hit a stale line.
  bool order(std::uint64_t earlier_block, const PastAccess& earlier, std::uint64_t block,
             const Moment& now, bool needs_second_fence) const;

  // The first step of that chain which is missing after an access.
  enum class Gap : std::uint8_t { fence, fence_scope, barrier_before_fence, flag, observation };
  Gap gap_after(std::uint64_t block, const PastAccess& access) const;

 private:
  struct Fence {
    Moment when;
    Scope scope;
    MemoryOrder order;
  };
  struct Publication {
    Moment when;
    std::uint64_t location;
  };
  struct History {
    std::vector<Fence> fences;
    std::vector<Publication> publications;
    std::unordered_map<std::uint64_t, std::vector<Moment>> observations;  // by location
    std::size_t publications_before_fence = 0;

    bool has_fence(const Moment& from, const Moment& to, Scope scope, MemoryOrder order) const;
  };
  // Something that a block did, from which a search goes on.
  struct Event {
    const History* block;
    Moment when;
  };
  struct Flag {
    Epoch last_published = 0;
    std::vector<Event> observers;
  };

  std::unordered_map<std::uint64_t, History> blocks_;
  std::unordered_map<std::uint64_t, Flag> flags_;  // by location
};

}  // namespace kstudy::emulator
