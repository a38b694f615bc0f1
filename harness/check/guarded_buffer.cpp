#include "harness/check/guarded_buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace kstudy {
namespace {

constexpr std::size_t guard_bytes = 16384;

// Unlike any poison, and huge as a number, so that reading it spoils a result.
constexpr std::byte guard_value{0xf7};

}  // namespace

GuardedBuffer::GuardedBuffer(Device& device, std::string name, std::size_t bytes,
                             std::size_t offset, bool pinned)
    : device_(device),
      allocation_{std::move(name), bytes, guard_bytes + offset, guard_bytes, pinned},
      base_(device.allocate(allocation_)) {
  fill_guards();
}

GuardedBuffer::~GuardedBuffer() { device_.release(base_, allocation_); }

void GuardedBuffer::fill_guards() {
  device_.fill(base_ - guard_bytes, guard_value, guard_bytes);
  device_.fill(base_ + allocation_.bytes, guard_value, guard_bytes);
}

std::optional<Finding> GuardedBuffer::check_guards() {
  std::vector<std::byte> guard(guard_bytes);
  for (std::byte* start : {base_ + allocation_.bytes, base_ - guard_bytes}) {
    device_.copy(guard.data(), start, guard_bytes);
    const auto damage = std::ranges::find_if(guard, [](std::byte b) { return b != guard_value; });
    if (damage == guard.end()) continue;
    fill_guards();
    return Finding{
        FindingKind::out_of_bounds,
        fmt::format("a write went to byte {} of {}, which has {} bytes",
                    start - base_ + (damage - guard.begin()), allocation_.name, allocation_.bytes)};
  }
  return std::nullopt;
}

}  // namespace kstudy
