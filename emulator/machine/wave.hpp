// The state of a running kernel: its grid, the blocks that are resident, and their waves.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "emulator/code/addresses.hpp"
#include "emulator/machine/device.hpp"

namespace kstudy::emulator {

// Thrown to end a launch, once the finding is made.
struct Abandoned {};
// Thrown to end a sampled block that has gone wrong, perhaps only for lack of the skipped work.
struct BlockDropped {};

struct Block;
struct Grid;

template <class T>
using ByLane = std::array<T, most_lanes>;

// As EachLane, but quicker for a whole wave.
[[gnu::always_inline]] inline void for_each_lane(Lanes lanes, auto visit) {
  if (lanes == low_bits(32)) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < 32; ++lane) visit(lane);
  } else {
    for (const unsigned lane : EachLane(lanes)) visit(lane);
  }
}

// Lanes that stand at one instruction and are not running.
struct Group {
  enum class State : std::uint8_t { ready, spinning, at_wave_call, at_barrier };
  std::uint32_t at;
  Lanes lanes;
  State state = State::ready;
};

// A lane that branched on an undefined value. Until the two ways join, all that it stores is
// undefined, and so is each variable that the other way would have left different.
struct Guess {
  std::uint32_t join;
  OriginId origin;
  bool has_other_values;  // the variables of the join hold what the other way gives them
};

// What had changed when a wave last went round a loop.
struct LoopPass {
  Lanes lanes = 0;
  std::uint64_t changes = 0;
  std::uint64_t own_changes = 0;
  std::uint64_t polled = 0;
  std::uint64_t polled_in_pass = 0;
};

// The state of a loop in the last turn whose number was a power of two. Any cycle comes to it
// again.
struct LoopCycle {
  std::uint64_t turns = 0;
  std::uint64_t state = 0;
  std::uint64_t seen_at = 0;
};

// How near its end a counted loop was in its last turn, and what its next turns stand for.
struct LoopSkip {
  Lanes lanes = 0;
  ByLane<std::uint64_t> gaps{};
  ByLane<std::uint64_t> steps{};
  std::uint64_t weighted_turns = 0;
  std::uint64_t later_turns = 0;  // to skip after those
  double factor = 1;
  bool is_warm = false;
};

// How far the grid's first lane had to go in a counted loop, and how far one turn took it.
struct LoopSpan {
  std::uint64_t gap = 0;
  std::uint64_t step = 0;
};

struct Wrap {
  const Instruction* instruction;
  std::int64_t value;
  int limit;
};

struct CopyInFlight {
  std::uint32_t offset;  // in shared memory
  std::uint8_t bytes;
  std::uint16_t place;
  std::uint32_t group;
};

// What few kernels need of a lane.
struct LaneState {
  Guess guess{};
  std::vector<std::uint64_t> call_stack{};
  std::vector<CopyInFlight> copies{};
  std::uint32_t committed_groups = 0;
  std::uint64_t wrapped = 0;  // a bit for each index that has
  Wrap first_wrap{};
};

// A thread's locals, or a block's shared memory.
struct Storage {
  Zeroed<std::byte> data;
  Definedness definedness;
};

struct Wave {
  Wave(Block& owner, unsigned index);

  Block* block;
  Grid* grid;
  unsigned number;
  unsigned size;  // 32 or 64

  // The running lanes, which have all bits set in `enabled`.
  alignas(64) ByLane<std::uint64_t> enabled{};
  Lanes active = 0;
  Lanes live = 0;
  std::vector<Group> groups;

  std::array<std::uint64_t*, 2> banks{};  // registers, and the grid's constants
  Zeroed<Lanes> undefined_lanes;          // by operand; the next two hold only for those lanes
  Zeroed<std::uint64_t> undefined_bits;
  Zeroed<OriginId> origins;
  Lanes guessing = 0;

  Storage locals;
  Lanes fresh_fence = 0;  // lanes that have stored nothing since a fence
  Lanes fenced = 0;       // the same, but for atomics
  std::vector<LoopPass> loops;
  std::vector<LoopCycle> cycles;
  const Instruction* last_loop = nullptr;  // in which lanes paused
  std::uint64_t own_changes = 0;           // to its locals
  std::uint64_t polled = 0;                // the sum of the addresses that it has polled
  std::map<std::uint32_t, LoopSkip> loop_skips;
  struct {
    unsigned requests = 0;
    double effort = 0;
  } surveyed;
  // Lanes whose `call` was completed by others at a later one. That is right for the two sides of a
  // branch, but not if these lanes go on to the later call as well.
  struct {
    Lanes lanes = 0;
    Lanes others = 0;
    const Instruction* call = nullptr;
    const Instruction* later_call = nullptr;
  } paired;

  std::uint64_t* values(Operand operand) const {
    return banks[is_constant(operand) ? 1 : 0] + std::size_t{number_of(operand)} * size;
  }
  Lanes& undefined(Operand operand) const {
    return undefined_lanes[static_cast<unsigned>(operand)];
  }
  std::uint64_t undefined_in(Operand operand, unsigned lane) const {
    return has_lane(undefined(operand), lane) ? undefined_bits[slot(operand, lane)] : 0;
  }
  OriginId origin(Operand operand, unsigned lane) const { return origins[slot(operand, lane)]; }
  void set_undefined(Operand operand, unsigned lane, std::uint64_t bits, OriginId from) const {
    undefined(operand) = (undefined(operand) & ~lane_bit(lane)) | Lanes{bits != 0} << lane;
    undefined_bits[slot(operand, lane)] = bits;
    origins[slot(operand, lane)] = from;
  }
  // Gives each of the lanes `value(lane)`, defined.
  void assign(Operand operand, Lanes lanes, auto value) const {
    std::uint64_t* result = values(operand);
    for_each_lane(lanes, [&](unsigned lane) { result[lane] = value(lane); });
    undefined(operand) &= ~lanes;
  }

  WaveTally tally() const;  // only while the kernel is counted
  void activate(Lanes lanes);
  LaneState& state_of(unsigned lane);
  Actor actor(const Instruction& instruction, unsigned lane) const;
  std::uint64_t locals_address(unsigned lane) const;
  // Advances the epoch.
  Moment moment(Lanes lanes) const;
  bool is_excused(const Instruction& instruction) const;
  void report_use(const Instruction& instruction, OriginId from, unsigned lane,
                  const char* use) const;
  // Reports that the lane's undefined `operand` is used as `use` says.
  void report_use(const Instruction& instruction, Operand operand, unsigned lane,
                  const char* use) const;
  // Makes the finding and ends the launch. If the lane got here by a guess, that is the finding.
  [[noreturn]] void abandon(FindingKind kind, const Instruction& instruction, unsigned lane,
                            const std::string& does) const;

  std::vector<LaneState> lane_states;  // empty until one is needed
  std::array<std::array<std::uint16_t, most_lanes>, 3> thread_index{};

 private:
  std::size_t slot(Operand operand, unsigned lane) const {
    return std::size_t{number_of(operand)} * size + lane;
  }
  Zeroed<std::uint64_t> registers_;
};

// Its storage serves one block after another.
struct Block {
  explicit Block(Grid& owner);
  void begin(std::uint64_t number, double stands_for);

  Grid* grid;
  Index3 index{};
  BlockTally tally;
  bool over_budget = false;  // as of its last barrier
  bool skipped_turns = false;
  unsigned flag_attempts = 0;  // see Grid::interleaves
  BlockOrder order;
  Storage shared;
  Shadow shared_shadow;
  std::vector<Wave> waves;
};

struct Grid {
  Grid(Device& owner, const Launch& wanted, Operation& running, const HostPlaces& host_places);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  Device& device;
  const Launch& launch;
  const Kernel& kernel;
  Operation& operation;
  Races races;
  KernelTally* tally = nullptr;  // while it is counted
  Sampling* sampling;
  std::map<std::uint32_t, LoopSpan> loop_spans;  // by loop, in a sampled launch
  struct {
    Survey* visits = nullptr;  // while one runs
    std::uint64_t resident_blocks = 0;
    double effort_a_wave = 0;
  } survey;
  bool polls;  // some loop of the kernel waits for a flag

  // Its blocks then pause before they set a flag, and the latest goes on first. Each so finds the
  // others half done, which is the path of a scan or a lock that going in order would never take.
  bool interleaves;
  bool has_huge_buffer;  // which a 32-bit index cannot span
  unsigned block_threads;
  std::uint64_t blocks;
  Region* barrier = nullptr;           // of a cooperative launch
  std::vector<Object> shared_objects;  // the kernel's, then any named barriers
  std::size_t shared_bytes;
  Zeroed<std::byte> parameter_storage;
  Region parameters;
  Zeroed<std::uint64_t> constant_storage;
  std::uint64_t* constants = nullptr;
  std::vector<Region*> last_regions;  // by place

  // Signs of life, by which a hang is told from a long run.
  std::uint64_t changes = 0;         // to memory that other threads see, and threads that ended
  std::uint64_t moving_passes = 0;   // round loops, that left something different
  std::uint64_t stalled_passes = 0;  // that polled the same words as the pass before
};

inline WaveTally Wave::tally() const { return {block->tally, block->tally.waves[number]}; }

// The first address in the array at which a wave's vector instructions are quickest.
inline std::uint64_t* on_cache_line(std::uint64_t* array) {
  return reinterpret_cast<std::uint64_t*>((reinterpret_cast<std::uintptr_t>(array) + 63) / 64 * 64);
}

std::uint64_t address_of(const Constant& constant, const LoadedModule& module);

}  // namespace kstudy::emulator
