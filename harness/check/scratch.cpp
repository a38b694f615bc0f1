#include "harness/check/scratch.hpp"

#include <kstudy/launch.hpp>

#include <fmt/core.h>

namespace kstudy {

void* Scratch::next(std::size_t bytes) {
  if (next_ == buffers_.size()) buffers_.emplace_back();
  std::unique_ptr<GuardedBuffer>& buffer = buffers_[next_++];
  if (!buffer || buffer->bytes().size() < bytes) {
    try {
      if (bytes >> 62 != 0) throw std::bad_alloc();  // adding the guards would wrap
      buffer = std::make_unique<GuardedBuffer>(*device_, fmt::format("scratch {}", next_), bytes, 0,
                                               false);
    } catch (const std::bad_alloc&) {
      if (!buffer) buffers_.pop_back();
      fail_launch(fmt::format("the device has no room for {} bytes of scratch", bytes).c_str());
    }
    device_->fill(buffer->data(), std::byte{0}, bytes);
  }
  return buffer->data();
}

std::vector<Finding> Scratch::check_guards() {
  std::vector<Finding> findings;
  for (const auto& buffer : buffers_) {
    if (std::optional<Finding> damage = buffer->check_guards()) findings.push_back(*damage);
  }
  return findings;
}

std::uint64_t Scratch::total_bytes() const {
  std::uint64_t total = 0;
  for (const auto& buffer : buffers_) total += buffer->bytes().size();
  return total;
}

}  // namespace kstudy
