// The device memory in which the blocks of a reduction leave their partial results.
#pragma once

#include <kstudy/ops/runtime.hpp>

#include <cstddef>
#include <memory>

namespace kstudy::ops {
namespace detail {

// A reduction cuts its work to fit, so the size depends on the device alone. It never grows, and a
// captured graph's pointers stay valid.
struct Scratch {
  static constexpr std::size_t bytes_per_unit = 32 << 10;

  void* memory;  // every launch finds it all zeros, and leaves it so
  int compute_units;
};

}  // namespace detail

// Keep one for each stream: calls that share a workspace must not overlap, on the host or on the
// device. It belongs to the device that is current at its first use, and must outlive the work and
// the graphs that use it.
class Workspace {
 public:
  // 4 MiB on an H100.
  static constexpr std::size_t bytes(int compute_units) {
    return compute_units * detail::Scratch::bytes_per_unit;
  }

  // Allocates at its first use, which may be inside a graph capture.
  Workspace() = default;

  // Borrows bytes(compute_units) of device memory, aligned to 8 bytes and all zeros. Calls leave
  // them so.
  Workspace(void* memory, int compute_units)
      : memory_(memory, Release{false}), compute_units_(compute_units) {}

  // Allocates now, unless it has its memory already.
  Status reserve() {
    if (memory_) return compute_units_ > 0 ? success : invalid_value;
    detail::Target target{};
    Status status = detail::find_target(target, nullptr);
    if (status != success) return status;
    void* memory = nullptr;
    status = detail::allocate_zeroed(&memory, bytes(target.compute_units));
    Memory allocated(memory, Release{true});
    if (status != success) return status;
    memory_ = std::move(allocated);
    compute_units_ = target.compute_units;
    return success;
  }

  // For the library's own use, after reserve().
  detail::Scratch scratch() const { return {memory_.get(), compute_units_}; }

 private:
  struct Release {
    bool owned;
    void operator()(void* memory) const {
      if (owned) (void)detail::release(memory);
    }
  };
  using Memory = std::unique_ptr<void, Release>;

  Memory memory_;
  int compute_units_ = 0;
};

}  // namespace kstudy::ops
