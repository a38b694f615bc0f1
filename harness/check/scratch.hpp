// The buffers behind Gpu::scratch, private to one variant on one case.
#pragma once

#include <memory>
#include <vector>

#include "harness/check/guarded_buffer.hpp"

namespace kstudy {

class Scratch {
 public:
  explicit Scratch(Device& device) : device_(&device) {}

  void start_launch() { next_ = 0; }
  // The next buffer of this launch; a new, zeroed one if it has never been this large.
  void* next(std::size_t bytes);

  std::vector<Finding> check_guards();
  std::uint64_t total_bytes() const;
  void release() { buffers_.clear(); }

 private:
  Device* device_;
  std::vector<std::unique_ptr<GuardedBuffer>> buffers_;
  std::size_t next_ = 0;
};

}  // namespace kstudy
