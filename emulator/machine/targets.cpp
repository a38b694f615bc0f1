#include "emulator/machine/targets.hpp"

#include <fmt/core.h>

#include "emulator/machine/arithmetic.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::array verbs{"reads", "writes", "atomically updates"};

// The buffer or variable at or near the address, if there is one.
struct Extent {
  const std::string* name;
  std::uint64_t begin;
  std::size_t bytes;
  Region* region = nullptr;
  const Object* object = nullptr;

  bool holds(std::uint64_t address, unsigned count) const {
    return address - begin <= bytes && count <= bytes - (address - begin) &&
           (region == nullptr || !region->freed);
  }
};

Extent extent_of(Region& region) { return {&region.name, region.begin, region.bytes, &region}; }

std::optional<Extent> extent_near(const Wave& wave, unsigned lane, std::uint64_t address) {
  Grid& grid = *wave.grid;
  const bool is_shared = address >> 32 == shared_window >> 32;
  if (is_shared || address >> 32 == wave.locals_address(lane) >> 32) {
    const std::vector<Object>& objects = is_shared ? grid.shared_objects : grid.kernel.locals;
    const std::uint32_t number = object_at(address);
    if (number >= objects.size()) return std::nullopt;
    const Object& object = objects[number];
    return Extent{&object.name, address >> 32 << 32 | object_offset(number), object.bytes, nullptr,
                  &object};
  }
  if (grid.parameters.holds(address, 1)) return extent_of(grid.parameters);
  Region* region = grid.device.memory.near(address);
  return region == nullptr ? std::nullopt : std::optional(extent_of(*region));
}

std::string describe(const std::optional<Extent>& extent, std::uint64_t address, unsigned bytes) {
  if (extent && extent->region != nullptr) return describe_range(*extent->region, address, bytes);
  if (extent) {
    return describe_range(*extent->name, extent->bytes,
                          static_cast<std::ptrdiff_t>(address - extent->begin), bytes);
  }
  if (address < 65536)
    return fmt::format("{} bytes at offset {} from a null pointer", bytes, address);
  if (window_of(address) == local_window) {
    return fmt::format(
        "{} bytes of another thread's local variables, which are private to it, or "
        "far outside its own",
        bytes);
  }
  if (window_of(address + (std::uint64_t{1} << 40)) == shared_window) {
    return fmt::format("{} bytes far outside its block's shared variables", bytes);
  }
  return fmt::format(
      "{} bytes that are in no device buffer: a host pointer, or an index far out of range", bytes);
}

[[noreturn]] void refuse(const Wave& wave, const Instruction& instruction, unsigned lane,
                         FindingKind kind, Use use, const std::string& what) {
  wave.abandon(kind, instruction, lane, fmt::format("{} {}", verbs[static_cast<int>(use)], what));
}

}  // namespace

std::string Target::describe(const Wave& wave, unsigned lane, unsigned bytes) const {
  const std::size_t frame = space == Space::local ? lane * wave.grid->kernel.local_bytes : 0;
  return describe_range(*watched.name, SIZE_MAX, offsets[lane] - frame - watched.first_byte, bytes);
}

void find_target(Target& target, Wave& wave, const Instruction& instruction, Operand address,
                 Lanes lanes, Use use, unsigned bytes, unsigned alignment) {
  const std::uint64_t* addresses = wave.values(address);
  const unsigned lane = first_lane(lanes);
  const std::uint64_t first = addresses[lane];
  Region*& last_region = wave.grid->last_regions[instruction.place];
  const std::optional<Extent> extent = last_region != nullptr && last_region->holds(first, bytes)
                                           ? extent_of(*last_region)
                                           : extent_near(wave, lane, first);
  if (!extent || !extent->holds(first, bytes)) [[unlikely]] {
    refuse(wave, instruction, lane, FindingKind::out_of_bounds, use,
           describe(extent, first, bytes));
  }

  Span span{extent->begin, extent->bytes - bytes};
  if (Region* region = extent->region) {
    if (use != Use::read &&
        (region->space == Space::constant || region->space == Space::read_only)) {
      refuse(wave, instruction, lane, FindingKind::out_of_bounds, use,
             region->name + ", which kernels can only read");
    }
    last_region = region;
    target.space = region->space;
    target.repeated_bytes = region->repeated_bytes;
    target.data = reinterpret_cast<std::byte*>(region->begin);
    target.definedness = &region->definedness;
    target.watched = {&region->shadow, region->bytes, extent->name};
  } else {
    const bool is_shared = window_of(first) == shared_window;
    Storage& storage = is_shared ? wave.block->shared : wave.locals;
    span.offset = extent->object->offset;
    target.space = is_shared ? Space::shared : Space::local;
    target.repeated_bytes = 0;
    target.data = storage.data.get();
    target.definedness = &storage.definedness;
    target.watched = {&wave.block->shared_shadow, wave.grid->shared_bytes, extent->name,
                      span.offset, is_shared};
    if (!is_shared) {
      span.address_step = std::uint64_t{1} << 32;
      span.begin -= lane * span.address_step;
      span.offset_step = wave.grid->kernel.local_bytes;
    }
  }

  const Located located = locate(addresses, span, alignment, wave.size, target.offsets.data());
  target.lanes = lanes & located.inside;
  if (const Lanes misaligned = target.lanes & located.misaligned) [[unlikely]] {
    const unsigned culprit = first_lane(misaligned);
    refuse(
        wave, instruction, culprit, FindingKind::misaligned, use,
        fmt::format("{} through a type that needs {}-byte alignment, but the address is {} past a "
                    "multiple of {}",
                    target.describe(wave, culprit, bytes), alignment,
                    addresses[culprit] % alignment, alignment));
  }
}

Lanes lanes_with_an_address(const Wave& wave, const Instruction& instruction, Operand address) {
  const Lanes undefined = wave.undefined(address) & wave.active;
  if (undefined != 0) [[unlikely]] {
    wave.report_use(instruction, address, first_lane(undefined), "uses it in an address");
  }
  return wave.active & ~undefined;
}

const std::byte* peek(Wave& wave, unsigned lane, std::uint64_t address, unsigned bytes) {
  const std::optional<Extent> extent = extent_near(wave, lane, address);
  if (!extent || !extent->holds(address, bytes)) return nullptr;
  if (extent->region != nullptr) return reinterpret_cast<const std::byte*>(address);
  const std::size_t offset = extent->object->offset + address - extent->begin;
  return window_of(address) == shared_window
             ? &wave.block->shared.data[offset]
             : &wave.locals.data[offset + std::size_t{lane} * wave.grid->kernel.local_bytes];
}

std::string text_at(Wave& wave, unsigned lane, std::uint64_t address) {
  std::string text;
  for (;; ++address) {
    const std::byte* letter = peek(wave, lane, address, 1);
    if (letter == nullptr || *letter == std::byte{0}) return text;
    text += static_cast<char>(*letter);
  }
}

}  // namespace kstudy::emulator
