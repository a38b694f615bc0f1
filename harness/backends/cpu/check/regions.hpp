// Every piece of memory that a kernel may touch, each with its own extent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace kstudy::emulator {

struct Track;

enum class Space : std::uint8_t {
  device,
  pinned,
  symbol,    // a __device__ variable
  constant,  // a __constant__ variable
  shared,
  read_only,  // literals, constant tables and HIP's built-in variables
};

struct Region {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  std::size_t reach = 0;  // a stray access within this distance is blamed on the region
  Space space = Space::device;
  std::string name{};  // as a finding says it
  bool freed = false;
  bool owned_by_harness = false;
  bool address_requested = false;  // of a symbol, by hipGetSymbolAddress or a copy
  Track** shadow = nullptr;        // shadow.hpp's

  bool is_symbol() const { return space == Space::symbol || space == Space::constant; }
  bool holds(std::uintptr_t address, std::size_t count) const {
    return !freed && address - begin <= bytes && count <= bytes - (address - begin);
  }
};

Region& add_region(Region&& region);
void remove_region(const Region& region);
// The region that begins exactly here.
Region* region_at(std::uintptr_t begin);
// The region that holds the address, or else the nearest that has it within reach.
Region* region_near(std::uintptr_t address);
// The read-only part of the program or of a library that holds the address.
Region* read_only_region(std::uintptr_t address);
// An instance of a __device__ variable template, which nothing declares before its first use.
Region* template_symbol_region(std::uintptr_t address);
// A __shared__ variable may have a constructor only if that does nothing. If this is the guard of
// one, marks it as having run, so that no thread's turn can end halfway through it.
Region* shared_guard_region(std::uintptr_t address);

// "bytes 128 to 131 of buffer `in`, which has 128 bytes"
std::string describe_range(const Region& region, std::uintptr_t address, std::size_t bytes);

}  // namespace kstudy::emulator
