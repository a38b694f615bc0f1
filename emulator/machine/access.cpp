#include "emulator/machine/access.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "emulator/machine/atomic_values.hpp"
#include "emulator/machine/survey.hpp"

namespace kstudy::emulator {
namespace {

using Word = std::uint64_t;

template <class T>
T read_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// Calls visit(T{}) with the unsigned type of that many bytes.
void with_type(unsigned bytes, auto visit) {
  if (bytes == 4) return visit(std::uint32_t{});
  if (bytes == 8) return visit(std::uint64_t{});
  bytes == 2 ? visit(std::uint16_t{}) : visit(std::uint8_t{});
}

// Calls visit(target) until each of the lanes has had its own.
void for_each_target(Wave& wave, const Instruction& instruction, Operand address, Lanes lanes,
                     Use use, unsigned alignment, auto visit) {
  Target target;
  for (; lanes != 0; lanes &= ~target.lanes) {
    // A sample's false data may lead anywhere, and the rest of the block still counts.
    const unsigned lane = first_lane(lanes);
    if (wave.is_excused(instruction) &&
        peek(wave, lane, wave.values(address)[lane], instruction.bits) == nullptr) [[unlikely]] {
      target.lanes = lane_bit(lane);
      continue;
    }
    find_target(target, wave, instruction, address, lanes, use, instruction.bits, alignment);
    if (wave.grid->survey.visits == nullptr || !survey_access(wave, instruction, target, address))
      visit(target);
  }
}

// Once a load is checked. Higher bits are mixed in, or a stride of 2^n would meet only one value.
void fold_repeats(Target& target) {
  if (target.repeated_bytes == 0) return;
  for (const unsigned lane : EachLane(target.lanes)) {
    Word& offset = target.offsets[lane];
    const Word repeat = offset >> std::countr_zero(target.repeated_bytes);
    offset = (offset + (repeat * 0x9e3779b97f4a7c15 >> 48) * 64) & (target.repeated_bytes - 1);
  }
}

Request request_for(const Wave& wave, const Instruction& instruction, const Target& target,
                    Use use) {
  return {
      use,          Manner(instruction.detail), instruction.place, instruction.bits, wave.number,
      target.lanes, target.offsets.data()};
}

// A sample's memory and time go mostly on the pages that it touches first.
bool sample_can_check(const Wave& wave, const Instruction& instruction, const Target& target) {
  constexpr std::size_t most_pages = 8192;
  Sampling& sampling = *wave.grid->sampling;
  if (!sampling.has_gaps) return true;
  if (wave.grid->survey.visits != nullptr) return false;
  // After a skip, the slots of a ring of buffers are out of step.
  if (!target.is_global()) return !wave.is_excused(instruction) && !wave.block->skipped_turns;
  std::size_t last_page = SIZE_MAX;
  for (const unsigned lane : EachLane(target.lanes)) {
    const std::size_t page = target.offsets[lane] >> page_shift;
    sampling.work += std::exchange(last_page, page) != page ? 4 : 0;
  }
  // Skipped blocks leave flags unset or stale, and with them the order that those would give.
  return !wave.is_excused(instruction) && !wave.grid->polls &&
         wave.grid->races.new_tracks < most_pages;
}

void check_and_count(Wave& wave, const Instruction& instruction, const Target& target,
                     const Request& request, Operand address) {
  Grid& grid = *wave.grid;
  if (target.is_global()) {  // so that the data arrives while the shadow memory is waited for
    const std::byte* first = target.data + target.offsets[first_lane(target.lanes)];
    __builtin_prefetch(first);
    __builtin_prefetch(first + 64);
  }
  if (std::optional<Tally>& run = grid.device.tally; grid.tally != nullptr && run) {
    BufferTraffic* buffer =
        target.is_global()
            ? &run->buffer(target.data, target.watched.shadow_bytes, *target.watched.name)
            : nullptr;
    grid.tally->count_access(wave.tally(), {request, wave.values(address), target.space, buffer});
  }
  if (target.space == Space::local || target.space == Space::read_only) return;
  if (grid.sampling == nullptr || sample_can_check(wave, instruction, target)) {
    grid.races.check(target.watched, request, wave.block->order, grid.operation.start);
  }
}

// A flag's name among all blocks.
Word location_of(const Wave& wave, const Target& target, unsigned lane) {
  return target.space == Space::shared ? ~(wave.block->order.number << 20 | target.offsets[lane])
                                       : reinterpret_cast<Word>(target.data + target.offsets[lane]);
}

void observe(Wave& wave, const Target& target, Lanes lanes) {
  Signals& signals = wave.grid->races.signals;
  for (const unsigned lane : EachLane(lanes)) {
    const Word location = location_of(wave, target, lane);
    wave.polled += location;
    if (signals.is_empty()) continue;
    signals.observe(wave.block->order.number, wave.moment(lane_bit(lane)), location);
  }
}

void publish(Wave& wave, const Target& target, Lanes lanes) {
  wave.fresh_fence &= ~lanes;
  Signals& signals = wave.grid->races.signals;
  if (signals.is_empty()) return;
  for (const unsigned lane : EachLane(lanes)) {
    signals.publish(wave.block->order.number, wave.moment(lane_bit(lane)),
                    location_of(wave, target, lane));
  }
}

// Of the undefined bits in what the lane accesses from `skipped` bytes on.
OriginId origin_in_memory(const Wave& wave, const Instruction& instruction, const Target& target,
                          unsigned lane, unsigned skipped, Word bits, const char* verb) {
  const std::size_t byte = target.offsets[lane] + skipped + std::countr_zero(bits) / 8;
  if (const OriginId known = target.definedness->origin(byte)) return known;
  return wave.grid->device.origins.make(
      FindingKind::uninitialized_read, wave.actor(instruction, lane), 0, [&] {
        return fmt::format("{} {}, which nothing {}has written", verb,
                           target.describe(wave, lane, instruction.bits),
                           target.space == Space::shared ? "in its block " : "");
      });
}

// Marks which bits of a word that the lane has just stored are undefined.
void store_undefined(const Wave& wave, const Instruction& instruction, const Target& target,
                     unsigned lane, unsigned skipped, Word bits, OriginId origin) {
  const unsigned bytes = std::min<unsigned>(instruction.bits, sizeof(Word));
  Definedness& definedness = *target.definedness;
  if (target.is_global() && wave.grid->device.has_gaps()) return;
  if (!definedness.is_tracked()) definedness.track(target.watched.shadow_bytes, true);
  if (target.is_global()) {
    // Another block's store may come before it as well as after, and so cannot make up for it.
    if (has_lane(wave.guessing, lane)) {
      return wave.report_use(instruction, origin, lane,
                             "stores to global memory by a branch on it");
    }
    definedness.has_unread_store = true;
    origin = wave.grid->device.origins.stored(origin, wave.actor(instruction, lane));
  }
  const Word defined = ~bits;
  std::memcpy(definedness.defined_bits() + target.offsets[lane] + skipped, &defined, bytes);
  definedness.set_origin(target.offsets[lane] + skipped, bytes, origin);
}

template <class T>
void load_words(const Wave& wave, const Instruction& instruction, const Target& target,
                Operand result, unsigned skipped) {
  const Word* offsets = target.offsets.data();
  const std::byte* data = target.data + skipped;
  wave.assign(result, target.lanes,
              [&](unsigned lane) { return read_as<T>(data + offsets[lane]); });
  if (!target.definedness->is_tracked()) return;
  target.definedness->has_unread_store = false;
  const std::uint8_t* defined = target.definedness->defined_bits() + skipped;
  T any_undefined = 0;
  for_each_lane(target.lanes,
                [&](unsigned lane) { any_undefined |= ~read_as<T>(defined + offsets[lane]); });
  if (any_undefined == 0) return;
  for (const unsigned lane : EachLane(target.lanes)) {
    const T bits = ~read_as<T>(defined + offsets[lane]);
    if (bits == 0) continue;
    wave.set_undefined(result, lane, bits,
                       origin_in_memory(wave, instruction, target, lane, skipped, bits, "reads"));
  }
}

// Returns whether memory changed.
template <class T>
bool store_words(const Wave& wave, const Instruction& instruction, const Target& target,
                 Operand source, unsigned skipped) {
  const Word* values = wave.values(source);
  const Word* offsets = target.offsets.data();
  std::byte* data = target.data + skipped;
  T changed = 0;
  for_each_lane(target.lanes, [&](unsigned lane) {
    const auto value = static_cast<T>(values[lane]);
    changed |= read_as<T>(data + offsets[lane]) ^ value;
    std::memcpy(data + offsets[lane], &value, sizeof value);
  });
  if (std::uint8_t* defined = target.definedness->defined_bits()) {
    for_each_lane(target.lanes, [&](unsigned lane) {
      std::memset(defined + skipped + offsets[lane], 0xff, sizeof(T));
    });
  }
  for (const unsigned lane : EachLane(target.lanes & (wave.undefined(source) | wave.guessing))) {
    const bool guessed = has_lane(wave.guessing, lane);
    store_undefined(wave, instruction, target, lane, skipped,
                    guessed ? ~Word{0} : wave.undefined_in(source, lane),
                    guessed ? wave.lane_states[lane].guess.origin : wave.origin(source, lane));
  }
  return changed != 0;
}

// Returns whether memory changed.
bool update_lane(Wave& wave, const Instruction& instruction, const Target& target, unsigned lane) {
  const auto operation = Atomic(instruction.extra);
  const unsigned bytes = instruction.bits;
  const std::size_t offset = target.offsets[lane];
  Word old = 0;
  std::memcpy(&old, target.data + offset, bytes);
  const Word value = wave.values(instruction.b)[lane];
  const Word result = atomic_result(operation, bytes, old, value, wave.values(instruction.c)[lane],
                                    wave.size == 32 && target.is_global());
  std::memcpy(target.data + offset, &result, bytes);

  Word defined = ~Word{0};
  if (const std::uint8_t* bits = target.definedness->defined_bits()) {
    std::memcpy(&defined, bits + offset, bytes);
  }
  OriginId origin = never_written;
  if (~defined != 0) {
    origin = origin_in_memory(wave, instruction, target, lane, 0, ~defined, "atomically updates");
  }
  if (instruction.result != Operand::none) {
    wave.values(instruction.result)[lane] = old;
    wave.set_undefined(instruction.result, lane, ~defined, origin);
  }
  // Libraries pack a flag, padding and a value not yet set in one word, and poll it by adding zero.
  Word undefined = ~Word{0};
  const Word given = wave.undefined_in(instruction.b, lane);
  if (operation == Atomic::store || operation == Atomic::exchange) {
    origin = never_written;
    undefined = given;
  } else if (operation == Atomic::compare_and_swap &&
             wave.undefined_in(instruction.c, lane) == ~defined) {
    undefined =
        old == wave.values(instruction.c)[lane] ? given : ~defined;  // it expects those bits
  } else if (operation == Atomic::bit_or || operation == Atomic::bit_and) {
    undefined = (~defined & (operation == Atomic::bit_or ? ~value : value)) | given;
  } else if (operation == Atomic::load || (operation == Atomic::add && (value | given) == 0)) {
    undefined = ~defined;
  }
  for (const Operand operand : {instruction.b, instruction.c}) {
    if ((wave.undefined_in(operand, lane) & low_bits(8 * bytes)) != 0) {
      origin = wave.origin(operand, lane);
    }
  }
  if (has_lane(wave.guessing, lane)) {
    origin = wave.lane_states[lane].guess.origin;
    undefined = ~Word{0};
  }
  if (origin != never_written) {
    store_undefined(wave, instruction, target, lane, 0, undefined, origin);
  } else if (~defined != 0) {
    target.definedness->define(offset, bytes);
  }
  return result != old;
}

// What comes from an undefined address is as undefined.
void skip_lanes(const Wave& wave, const Instruction& instruction, Lanes lanes) {
  for (const Operand result : {instruction.result, instruction.second_result}) {
    for (const unsigned lane : EachLane(result == Operand::none ? 0 : lanes)) {
      wave.values(result)[lane] = 0;
      wave.set_undefined(result, lane, low_bits(8 * instruction.bits),
                         wave.origin(instruction.a, lane));
    }
  }
}

}  // namespace

void load(Wave& wave, const Instruction& instruction) {
  const Lanes lanes = instruction.b != Operand::none
                          ? wave.active & ~wave.undefined(instruction.a)
                          : lanes_with_an_address(wave, instruction, instruction.a);
  if (lanes != wave.active) skip_lanes(wave, instruction, wave.active & ~lanes);
  const auto visit = [&](Target& target) {
    if (Manner(instruction.detail) != Manner::plain) observe(wave, target, target.lanes);
    check_and_count(wave, instruction, target, request_for(wave, instruction, target, Use::read),
                    instruction.a);
    fold_repeats(target);
    with_type(std::min<unsigned>(instruction.bits, 8), [&]<class T>(T) {
      load_words<T>(wave, instruction, target, instruction.result, 0);
      if (instruction.bits > 8)
        load_words<T>(wave, instruction, target, instruction.second_result, 8);
    });
  };
  for_each_target(wave, instruction, instruction.a, lanes, Use::read, instruction.extra, visit);
}

void store(Wave& wave, const Instruction& instruction) {
  const auto visit = [&](const Target& target) {
    Request request = request_for(wave, instruction, target, Use::write);
    request.memory = target.data;
    request.has_false_values = wave.block->skipped_turns;
    request.words = {wave.values(instruction.b), wave.values(instruction.c)};
    const bool is_plain = request.manner == Manner::plain;
    if (!is_plain && (target.lanes & ~wave.fresh_fence) == 0) request.manner = Manner::flag_store;
    check_and_count(wave, instruction, target, request, instruction.a);

    bool changed = false;
    with_type(std::min<unsigned>(instruction.bits, 8), [&]<class T>(T) {
      changed = store_words<T>(wave, instruction, target, instruction.b, 0);
      if (instruction.bits > 8)
        changed |= store_words<T>(wave, instruction, target, instruction.c, 8);
    });
    (target.space == Space::local ? wave.own_changes : wave.grid->changes) += changed ? 1 : 0;
    if (target.space != Space::local) wave.fenced &= ~target.lanes;
    const Lanes flags = is_plain ? target.lanes & wave.fresh_fence : target.lanes;
    if (flags != 0 && target.space != Space::local) publish(wave, target, flags);
  };
  for_each_target(wave, instruction, instruction.a,
                  lanes_with_an_address(wave, instruction, instruction.a), Use::write,
                  instruction.extra, visit);
}

void atomic(Wave& wave, const Instruction& instruction) {
  const Lanes lanes = lanes_with_an_address(wave, instruction, instruction.a);
  if (lanes != wave.active) skip_lanes(wave, instruction, wave.active & ~lanes);
  const auto visit = [&](const Target& target) {
    Request request = request_for(wave, instruction, target, Use::update);
    if (target.space == Space::local && wave.size == 32) {
      wave.abandon(FindingKind::crash, instruction, first_lane(target.lanes),
                   "makes an atomic on its own variable, which an NVIDIA GPU refuses");
    }
    request.sees_result = instruction.result != Operand::none;
    if (request.sees_result) observe(wave, target, target.lanes);
    check_and_count(wave, instruction, target, request, instruction.a);

    const bool only_stores = Atomic(instruction.extra) <= Atomic::exchange && !request.sees_result;
    bool has_published = false;
    for (Lanes rest = target.lanes; rest != 0;) {
      const unsigned lane =
          wave.grid->device.reversed ? std::bit_width(rest) - 1 : first_lane(rest);
      rest &= ~lane_bit(lane);
      // A lane also sees what those before it in this request did.
      if (has_published && request.sees_result) observe(wave, target, lane_bit(lane));
      const bool changed = update_lane(wave, instruction, target, lane);
      wave.grid->changes += changed ? 1 : 0;
      // A ticket that wraps at once leaves its word as it was, but then no other block draws one.
      if (!changed && !only_stores) continue;
      publish(wave, target, lane_bit(lane));
      has_published = true;
    }
  };
  for_each_target(wave, instruction, instruction.a, lanes, Use::update, instruction.bits, visit);
}

void pad(Wave& wave, const Instruction& instruction) {
  // The address is that of the member's last byte, since a buffer may end without the padding.
  Target target;
  for (Lanes lanes = wave.active & ~wave.undefined(instruction.a); lanes != 0;
       lanes &= ~target.lanes) {
    find_target(target, wave, instruction, instruction.a, lanes, Use::write, 1, 1);
    for (const unsigned lane : EachLane(target.lanes)) {
      if (peek(wave, lane, wave.values(instruction.a)[lane] + 1, instruction.bits) == nullptr)
        continue;
      target.definedness->define(target.offsets[lane] + 1, instruction.bits);
    }
  }
}

void fence(Wave& wave, const Instruction& instruction) {
  const auto order = MemoryOrder(instruction.extra);
  wave.grid->races.signals.fence(wave.block->order.number, wave.moment(wave.active),
                                 Scope(instruction.detail), order);
  if (order != MemoryOrder::acquire) wave.fresh_fence |= wave.active;
  wave.fenced |= wave.fresh_fence;
}

void check_index(const Wave& wave, const Instruction& instruction) {
  const Word* indices = wave.values(instruction.a);
  const Word extent = *wave.values(instruction.b);
  Word largest = 0;
  for_each_lane(wave.active, [&](unsigned lane) { largest = std::max(largest, indices[lane]); });
  if (largest < extent) return;
  for (const unsigned lane : EachLane(wave.active & ~wave.undefined(instruction.a))) {
    if (indices[lane] < extent) continue;
    wave.abandon(FindingKind::out_of_bounds, instruction, lane,
                 fmt::format("uses index {} in {}, where the last is {}",
                             static_cast<std::int64_t>(indices[lane]),
                             wave.grid->kernel.texts[instruction.extra], extent - 1));
  }
}

void copy_async(Wave& wave, const Instruction& instruction) {
  const unsigned bytes = instruction.bits;
  const Word* wanted = wave.values(instruction.c);
  const Lanes lanes = lanes_with_an_address(wave, instruction, instruction.a) &
                      lanes_with_an_address(wave, instruction, instruction.b);
  struct Cargo {
    std::array<std::byte, 16> data{};
    Word undefined = 0;  // a bit for each byte
    OriginId origin = never_written;
  };
  ByLane<Cargo> cargo{};

  // Lanes that read less, at the edge of a buffer, are requests of their own.
  for (unsigned size = 1; size <= bytes; ++size) {
    Lanes readers = 0;
    for (const unsigned lane : EachLane(lanes)) readers |= Lanes{wanted[lane] == size} << lane;
    Instruction read = instruction;
    read.bits = size;
    for_each_target(wave, read, read.b, readers, Use::read, bytes, [&](Target& from) {
      check_and_count(wave, read, from, request_for(wave, read, from, Use::read), read.b);
      fold_repeats(from);
      for (const unsigned lane : EachLane(from.lanes)) {
        std::memcpy(cargo[lane].data.data(), from.data + from.offsets[lane], size);
        for (unsigned i = 0; i < size; ++i) {
          if (!from.definedness->first_undefined(from.offsets[lane] + i, 1)) continue;
          cargo[lane].undefined |= lane_bit(i);
          cargo[lane].origin = origin_in_memory(wave, read, from, lane, i, 1, "copies");
        }
      }
    });
  }

  for_each_target(
      wave, instruction, instruction.a, lanes, Use::write, bytes, [&](const Target& to) {
        if (to.space != Space::shared) {
          wave.abandon(FindingKind::out_of_bounds, instruction, first_lane(to.lanes),
                       "copies asynchronously to memory that is not shared");
        }
        Request request = request_for(wave, instruction, to, Use::write);
        request.manner = Manner::in_flight;
        check_and_count(wave, instruction, to, request, instruction.a);
        for (const unsigned lane : EachLane(to.lanes)) {
          std::memcpy(to.data + to.offsets[lane], cargo[lane].data.data(), bytes);
          to.definedness->define(to.offsets[lane], bytes);
          for (const unsigned i : EachLane(cargo[lane].undefined)) {
            to.definedness->defined_bits()[to.offsets[lane] + i] = 0;
            to.definedness->set_origin(to.offsets[lane] + i, 1, cargo[lane].origin);
          }
          LaneState& state = wave.state_of(lane);
          state.copies.push_back({static_cast<std::uint32_t>(to.offsets[lane]), instruction.bits,
                                  instruction.place, state.committed_groups});
        }
      });
  ++wave.grid->changes;
}

void land_copies(Wave& wave, unsigned lane, std::optional<std::uint32_t> groups) {
  LaneState& state = wave.state_of(lane);
  Grid& grid = *wave.grid;
  const Watched shared{&wave.block->shared_shadow, grid.shared_bytes, nullptr, 0, true};
  std::erase_if(state.copies, [&](const CopyInFlight& copy) {
    if (groups && copy.group + *groups >= state.committed_groups) return false;
    grid.races.land(
        shared, copy.offset, copy.bytes,
        make_stamp(grid.device.streams.now, wave.number * wave.size + lane, copy.place));
    return true;
  });
}

}  // namespace kstudy::emulator
