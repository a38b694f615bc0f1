// Every piece of global memory that a kernel may touch, each with its own extent. It is host
// memory, with empty space around each buffer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "emulator/checks/shadow.hpp"
#include "emulator/checks/undefined.hpp"

namespace kstudy::emulator {

enum class Space : std::uint8_t {
  device,
  heap,    // from malloc in a kernel
  pinned,  // registered memory too
  managed,
  symbol,     // a __device__ variable
  constant,   // a __constant__ variable
  read_only,  // literals, constant tables and a kernel's parameters
  shared,
  local,
};

struct Unmap {
  std::size_t bytes;
  void operator()(std::byte* start) const;
};

struct Region {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  Space space = Space::device;
  std::string name{};  // as a finding says it: "buffer `in`"
  bool owned_by_harness = false;
  const Place* allocated_at = nullptr;

  std::size_t repeated_bytes = 0;  // at its start, which stand for the rest of a sample's input
  bool freed = false;
  std::size_t reach = 0;  // a stray access within this distance is blamed on the region
  std::unique_ptr<std::byte, Unmap> mapping{};
  Shadow shadow{};
  Definedness definedness{};  // all defined, until told otherwise

  bool host_can_access() const { return space == Space::pinned || space == Space::managed; }
  bool holds(std::uintptr_t address, std::size_t count) const {
    return !freed && address - begin <= bytes && count <= bytes - (address - begin);
  }
};

// "bytes 128 to 131 of buffer `in`, which has 128 bytes"
std::string describe_range(const Region& region, std::uintptr_t address, std::size_t bytes);
std::string describe_range(const std::string& name, std::size_t extent, std::ptrdiff_t first,
                           std::size_t bytes);

class Memory {
 public:
  // Fills in `begin`. The memory is zero, and takes no room until it is touched. `before` and
  // `after` bytes around it are usable too, and the first of them starts on a page. Throws
  // std::bad_alloc.
  Region& allocate(Region region, std::size_t before = 0, std::size_t after = 0);
  // The same, but undefined, as from hipMalloc.
  Region& allocate_undefined(Region region);
  // Memory that the host owns, from `begin` on.
  Region& adopt(Region region);
  // An allocated region stays for a while, so that a stale pointer is known for what it is.
  void free(Region& region);

  // The region that begins exactly here.
  Region* at(std::uintptr_t begin);
  // The region that holds the address, or else the nearest that has it within reach.
  Region* near(std::uintptr_t address);
  std::map<std::uintptr_t, Region>& regions() { return regions_; }
  // False for nearly all of the host's own memory, and quick.
  bool may_hold(std::uintptr_t address) const { return address >= lowest_ && address < highest_; }

  std::size_t largest_bytes() const { return largest_bytes_; }  // of any region so far
  static std::size_t total_bytes();
  std::size_t free_bytes() const;

 private:
  Region& add(Region region);

  std::map<std::uintptr_t, Region> regions_;
  std::deque<std::uintptr_t> quarantine_;
  std::size_t live_bytes_ = 0;  // but for the harness's, which a sample leaves mostly untouched
  std::size_t largest_bytes_ = 0;
  std::uintptr_t next_address_ = 0;
  std::uintptr_t lowest_ = UINTPTR_MAX;
  std::uintptr_t highest_ = 0;
};

}  // namespace kstudy::emulator
