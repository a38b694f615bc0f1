// A buffer between two guard zones, which show a write outside it on any back end.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "harness/backends/device.hpp"

namespace kstudy {

class GuardedBuffer {
 public:
  // The base lies `offset` bytes past an aligned address.
  GuardedBuffer(Device& device, std::string name, std::size_t bytes, std::size_t offset,
                bool pinned);
  ~GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  std::byte* data() const { return base_; }
  std::span<const std::byte> bytes() const { return {base_, allocation_.bytes}; }

  // Reports a damaged guard, and mends it for the next launch.
  std::optional<Finding> check_guards();

 private:
  void fill_guards();

  Device& device_;
  Allocation allocation_;
  std::byte* base_;
};

}  // namespace kstudy
