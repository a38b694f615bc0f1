#include "emulator/machine/wave.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "emulator/machine/arithmetic.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t slack = 8;  // for on_cache_line

constexpr std::uint32_t named_barrier_bytes = 16 * sizeof(std::uint32_t);

std::uint64_t launch_value(Special which, const Grid& grid) {
  const Launch& launch = grid.launch;
  const auto from = [&](Special first) {
    return static_cast<int>(which) - static_cast<int>(first);
  };
  if (which == Special::dynamic_shared_bytes) return launch.dynamic_shared_bytes;
  if (which == Special::grid_barrier) return launch.cooperative ? grid.barrier->begin : 0;
  if (which == Special::named_barriers)
    return shared_window + object_offset(grid.kernel.shared.size());
  return which >= Special::grid_dim_x ? launch.grid[from(Special::grid_dim_x)]
                                      : launch.block[from(Special::block_dim_x)];
}

std::uint64_t value_of(const Constant& constant, const Grid& grid) {
  std::uint64_t value = 0;
  switch (constant.base) {
    case Constant::Base::parameters:
      return grid.parameters.begin + constant.value;
    case Constant::Base::parameter:
      std::memcpy(&value, reinterpret_cast<void*>(grid.parameters.begin + constant.value),
                  constant.index);
      return value;
    case Constant::Base::special:
      return launch_value(Special(constant.index), grid);
    default:
      return address_of(constant, *grid.launch.module);
  }
}

}  // namespace

std::uint64_t address_of(const Constant& constant, const LoadedModule& module) {
  const bool in_variable = constant.base == Constant::Base::variable;
  return (in_variable ? module.variables[constant.index]->begin : 0) + constant.value;
}

Grid::Grid(Device& owner, const Launch& wanted, Operation& running, const HostPlaces& host_places)
    : device(owner),
      launch(wanted),
      kernel(*wanted.kernel),
      operation(running),
      races(owner.streams, owner.findings, host_places, owner.limits.wave_size),
      sampling(owner.sampling ? &*owner.sampling : nullptr),
      polls(std::ranges::any_of(kernel.loops, &Loop::polls)),
      interleaves(polls && sampling == nullptr),
      has_huge_buffer(owner.memory.largest_bytes() >> 31 != 0),
      block_threads(wanted.block[0] * wanted.block[1] * wanted.block[2]),
      blocks(std::uint64_t{wanted.grid[0]} * wanted.grid[1] * wanted.grid[2]),
      shared_objects(kernel.shared),
      shared_bytes(kernel.shared.front().offset + wanted.dynamic_shared_bytes),
      last_regions(kernel.places.size()) {
  shared_objects.front().bytes = launch.dynamic_shared_bytes;
  const Constant named{Constant::Base::special, static_cast<int>(Special::named_barriers)};
  if (std::ranges::count(kernel.constants, named) != 0) {
    const auto offset = static_cast<std::uint32_t>((shared_bytes + 3) / 4 * 4);
    shared_objects.push_back({"the named barriers", offset, named_barrier_bytes});
    shared_bytes = offset + named_barrier_bytes;
  }
  if (launch.cooperative) {
    barrier = &device.memory.allocate({.bytes = 4, .name = "the grid's barrier"});
  }

  const Parameter last = kernel.parameters.empty() ? Parameter{} : kernel.parameters.back();
  parameter_storage = make_zeroed<std::byte>(last.offset + last.bytes);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    std::memcpy(&parameter_storage[kernel.parameters[i].offset], launch.arguments[i],
                kernel.parameters[i].bytes);
  }
  parameters = {.begin = reinterpret_cast<std::uintptr_t>(parameter_storage.get()),
                .bytes = last.offset + last.bytes,
                .space = Space::read_only,
                .name = "the kernel's parameters"};

  const unsigned lanes = device.limits.wave_size;
  constant_storage = make_zeroed<std::uint64_t>(kernel.constants.size() * lanes + slack);
  constants = on_cache_line(constant_storage.get());
  for (std::size_t i = 0; i < kernel.constants.size(); ++i) {
    std::fill_n(constants + i * lanes, lanes, value_of(kernel.constants[i], *this));
  }
}

Grid::~Grid() {
  if (barrier != nullptr) device.memory.free(*barrier);
}

Block::Block(Grid& owner) : grid(&owner) {
  shared.data = make_zeroed<std::byte>(grid->shared_bytes);
  shared.definedness.track(grid->shared_bytes, false);
  const unsigned count = (grid->block_threads - 1) / grid->device.limits.wave_size + 1;
  waves.reserve(count);
  for (unsigned i = 0; i < count; ++i) waves.emplace_back(*this, i);
}

void Block::begin(std::uint64_t number, double stands_for) {
  const std::optional<Sampling>& sampling = grid->device.sampling;
  if (grid->tally != nullptr) grid->tally->begin_block(tally, number, stands_for);
  over_budget = sampling && sampling->is_over_budget();
  skipped_turns = false;
  flag_attempts = 0;
  index = index_of(number, grid->launch.grid);
  order.begin(number, waves.size(), ++grid->device.streams.now);
  // What a kernel finds there is not what the last block left, nor zero.
  std::memset(shared.data.get(), 0xff, grid->shared_bytes);
  shared.definedness.undefine_all();
  for (const Object& own : std::span(grid->shared_objects).subspan(grid->kernel.shared.size())) {
    std::memset(&shared.data[own.offset], 0, own.bytes);
    shared.definedness.define(own.offset, own.bytes);
  }
  for (Wave& wave : waves) {
    wave.live = low_bits(std::min(wave.size, grid->block_threads - wave.number * wave.size));
    wave.groups.assign(1, {grid->kernel.entry, wave.live});
    wave.guessing = wave.fresh_fence = wave.fenced = wave.paired.lanes = 0;
    wave.loop_skips.clear();
    wave.lane_states.clear();
    std::ranges::fill(wave.loops, LoopPass{});
  }
}

Wave::Wave(Block& owner, unsigned index)
    : block(&owner), grid(owner.grid), number(index), size(grid->device.limits.wave_size) {
  const Kernel& kernel = grid->kernel;
  const std::size_t slots = std::size_t{kernel.registers} * size;
  registers_ = make_zeroed<std::uint64_t>(slots + slack);
  banks = {on_cache_line(registers_.get()), grid->constants};
  undefined_lanes =
      make_zeroed<Lanes>(2 * std::max<std::size_t>(kernel.registers, kernel.constants.size()));
  undefined_bits = make_zeroed<std::uint64_t>(slots);
  origins = make_zeroed<OriginId>(slots);
  locals.data = make_zeroed<std::byte>(std::size_t{kernel.local_bytes} * size);
  locals.definedness.track(std::size_t{kernel.local_bytes} * size, true);
  loops.resize(kernel.loops.size());
  cycles.resize(kernel.loops.size());
  for (unsigned lane = 0; lane < size; ++lane) {
    const Index3 thread = index_of(number * size + lane, grid->launch.block);
    for (int axis = 0; axis < 3; ++axis) thread_index[axis][lane] = thread[axis];
  }
}

void Wave::activate(Lanes lanes) {
  if (lanes == active) return;
  active = lanes;
  spread_lanes(enabled.data(), lanes, size);
}

LaneState& Wave::state_of(unsigned lane) {
  lane_states.resize(size);
  return lane_states[lane];
}

Actor Wave::actor(const Instruction& instruction, unsigned lane) const {
  return {&grid->kernel.places[instruction.place],
          nullptr,
          block->index,
          {thread_index[0][lane], thread_index[1][lane], thread_index[2][lane]}};
}

std::uint64_t Wave::locals_address(unsigned lane) const {
  const std::uint64_t thread = block->order.number << 10 | (number * size + lane);
  return local_window | (thread & low_bits(24)) << 32;
}

Moment Wave::moment(Lanes lanes) const {
  Epoch& now = grid->device.streams.now;
  now += 2;  // accesses before and after it each have an epoch of their own
  return block->order.moment(number, lanes, now - 1);
}

void Wave::report_use(const Instruction& instruction, Operand operand, unsigned lane,
                      const char* use) const {
  report_use(instruction, origin(operand, lane), lane, use);
}

void Wave::report_use(const Instruction& instruction, OriginId from, unsigned lane,
                      const char* use) const {
  Device& device = grid->device;
  if (!device.has_gaps())
    device.origins.report_use(device.findings, from, actor(instruction, lane), use);
}

bool Wave::is_excused(const Instruction& instruction) const {
  return grid->device.has_gaps() && (instruction.depends_on_data || guessing != 0);
}

void Wave::abandon(FindingKind kind, const Instruction& instruction, unsigned lane,
                   const std::string& does) const {
  if (is_excused(instruction)) throw BlockDropped{};
  Device& device = grid->device;
  const Actor culprit = actor(instruction, lane);
  if (has_lane(guessing, lane)) {
    report_use(instruction, lane_states[lane].guess.origin, lane,
               ("gets here by a branch on it and " + does).c_str());
  } else {
    device.findings.report(kind, {culprit}, [&] { return name_of(culprit) + " " + does; });
  }
  throw Abandoned{};
}

}  // namespace kstudy::emulator
