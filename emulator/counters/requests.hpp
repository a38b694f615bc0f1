// What one memory instruction of one wave costs, from the addresses of its lanes.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace kstudy::emulator {

inline constexpr unsigned sector_shift = 5;
inline constexpr unsigned sector_bytes = 1U << sector_shift;
inline constexpr unsigned line_bytes = 128;

// The bytes of its sector that an aligned access uses, with a bit for each.
constexpr std::uint32_t bytes_in_sector(std::uintptr_t address, unsigned bytes) {
  return ((1U << bytes) - 1) << address % sector_bytes;
}

struct LaneAddress {
  unsigned lane;
  std::uintptr_t address;
};

class SortedAddresses {
 public:
  explicit SortedAddresses(std::span<const LaneAddress> lanes);
  const std::uintptr_t* begin() const { return addresses_.data(); }
  const std::uintptr_t* end() const { return begin() + count_; }

 private:
  std::array<std::uintptr_t, 64> addresses_;
  std::size_t count_;
};

struct GlobalCost {
  SortedAddresses sorted;
  unsigned sectors = 0;
  unsigned ideal_sectors = 0;
  unsigned partial_sectors = 0;
  unsigned lines = 0;
  unsigned addresses = 0;     // distinct ones
  unsigned most_repeats = 0;  // lanes with one address
};

struct SharedCost {
  unsigned passes = 0;
  unsigned conflicts = 0;
  unsigned worst = 1;
};

// Each lane accesses `bytes`, a power of two up to 16, aligned to that.
GlobalCost global_cost(std::span<const LaneAddress> lanes, unsigned bytes);
// The lanes are in rising order.
SharedCost shared_cost(std::span<const LaneAddress> lanes, unsigned bytes);

}  // namespace kstudy::emulator
