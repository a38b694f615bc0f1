// Sets of a wave's lanes.
#pragma once

#include <bit>
#include <cstdint>

namespace kstudy::emulator {

using Lanes = std::uint64_t;

inline constexpr unsigned most_lanes = 64;

constexpr Lanes lane_bit(unsigned lane) { return Lanes{1} << lane; }
constexpr bool has_lane(Lanes lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }
constexpr unsigned first_lane(Lanes lanes) { return std::countr_zero(lanes); }
constexpr std::uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// for (const unsigned lane : EachLane(lanes))
class EachLane {
 public:
  explicit EachLane(Lanes lanes) : rest_(lanes) {}
  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  bool operator==(const EachLane&) const = default;
  unsigned operator*() const { return first_lane(rest_); }
  void operator++() { rest_ &= rest_ - 1; }

 private:
  Lanes rest_;
};

}  // namespace kstudy::emulator
