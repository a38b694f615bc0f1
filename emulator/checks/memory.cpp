#include "emulator/checks/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace kstudy::emulator {
namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;
constexpr std::size_t quarantine_length = 4096;

// Buffers are asked for in a range that the host leaves alone, so that may_hold() is selective and
// a freed address does not come back for a long time.
constexpr std::uintptr_t first_address = std::uintptr_t{0x20} << 40;
constexpr std::uintptr_t last_address = std::uintptr_t{0x50} << 40;

}  // namespace

void Unmap::operator()(std::byte* start) const { munmap(start, bytes); }

std::string describe_range(const std::string& name, std::size_t extent, std::ptrdiff_t first,
                           std::size_t bytes) {
  const std::string range =
      bytes == 1
          ? fmt::format("byte {}", first)
          : fmt::format("bytes {} to {}", first, static_cast<std::ptrdiff_t>(first + bytes - 1));
  const bool inside = static_cast<std::size_t>(first) <= extent && bytes <= extent - first;
  return fmt::format("{} of {}{}", range, name,
                     inside ? "" : fmt::format(", which has {} bytes", extent));
}

std::string describe_range(const Region& region, std::uintptr_t address, std::size_t bytes) {
  const auto first = static_cast<std::ptrdiff_t>(address - region.begin);
  return describe_range(region.name, region.bytes, first, bytes) +
         (region.freed ? ", which has been freed" : "");
}

std::size_t Memory::total_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }
std::size_t Memory::free_bytes() const {
  return total_bytes() - std::min(live_bytes_, total_bytes());
}

Region& Memory::allocate(Region region, std::size_t before, std::size_t after) {
  if (region.bytes > last_address - first_address) throw std::bad_alloc();
  // An index that is wrong by the buffer's own length must not land in the next buffer.
  const std::size_t unit = region.space == Space::heap ? page_bytes : megabyte;
  region.reach = (region.bytes / unit + 1) * unit;
  const std::size_t length = ((before + region.bytes + after) / unit + 1) * unit + 2 * region.reach;
  if (next_address_ == 0 || next_address_ > last_address) next_address_ = first_address;
  void* start = mmap(reinterpret_cast<void*>(next_address_), length, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  next_address_ += length;
  // Large pages pay where all of a buffer is touched, and a sample touches little of a huge one.
  if (region.bytes >= 4 * megabyte) {
    madvise(start, length, region.bytes <= 128 * megabyte ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  }
  region.mapping = {static_cast<std::byte*>(start), Unmap{length}};
  region.begin = reinterpret_cast<std::uintptr_t>(start) + region.reach + before;
  if (!region.owned_by_harness) live_bytes_ += region.bytes;
  largest_bytes_ = std::max(largest_bytes_, region.bytes);
  return add(std::move(region));
}

Region& Memory::allocate_undefined(Region wanted) {
  if (wanted.bytes > free_bytes()) throw std::bad_alloc();
  Region& region = allocate(std::move(wanted));
  region.definedness.track(region.bytes, false);
  // Fresh memory on a GPU is often zero, but nothing promises that.
  std::memset(reinterpret_cast<void*>(region.begin), 0xff, std::min(region.bytes, 256 * megabyte));
  return region;
}

Region& Memory::adopt(Region region) { return add(std::move(region)); }

Region& Memory::add(Region region) {
  const std::uintptr_t begin = region.begin;
  lowest_ = std::min(lowest_, begin - region.reach);
  highest_ = std::max(highest_, begin + region.bytes + region.reach);
  return regions_.insert_or_assign(begin, std::move(region)).first->second;
}

void Memory::free(Region& region) {
  if (!region.mapping) {
    regions_.erase(std::uintptr_t{region.begin});
    return;
  }
  region.freed = true;
  region.shadow = {};
  region.definedness = {};
  if (!region.owned_by_harness) live_bytes_ -= region.bytes;
  madvise(region.mapping.get(), region.mapping.get_deleter().bytes, MADV_DONTNEED);
  quarantine_.push_back(region.begin);
  if (quarantine_.size() <= quarantine_length) return;
  regions_.erase(quarantine_.front());
  quarantine_.pop_front();
}

Region* Memory::at(std::uintptr_t begin) {
  const auto found = regions_.find(begin);
  return found == regions_.end() ? nullptr : &found->second;
}

Region* Memory::near(std::uintptr_t address) {
  Region* nearest = nullptr;
  std::size_t distance = SIZE_MAX;
  const auto next = regions_.upper_bound(address);
  if (next != regions_.begin()) {
    Region& before = std::prev(next)->second;
    if (address - before.begin < before.bytes) return &before;
    const std::size_t past_end = address - before.begin - before.bytes;
    if (past_end < before.reach) std::tie(nearest, distance) = std::pair(&before, past_end);
  }
  if (next != regions_.end() && next->first - address < std::min(distance, next->second.reach)) {
    nearest = &next->second;
  }
  return nearest;
}

}  // namespace kstudy::emulator
