// A real GPU, of either vendor.
#include <cstring>
#include <vector>

#include "base/user_error.hpp"
#include "harness/arrays/digest.hpp"
#include "harness/backends/gpu/gate.hpp"
#include "harness/backends/gpu/launch_log.hpp"
#include "harness/backends/gpu/timer.hpp"
#include "harness/backends/gpu/vendor.hpp"

namespace kstudy::gpu {
namespace {

class GpuDevice : public Device {
 public:
  explicit GpuDevice(int index) {
    require(hipGetDeviceProperties(&properties_, index));
    Environment& environment = info_.environment;
    environment.backend = backend_name();
    environment.device = properties_.name;
    environment.architecture = properties_.gcnArchName;
    environment.compute_units = properties_.multiProcessorCount;
    environment.cache_bytes = properties_.l2CacheSize;
    describe_vendor_parts(properties_, environment);
    info_.wave_size = properties_.warpSize;
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    require(hipMemGetInfo(&free_bytes, &total_bytes));
    info_.free_bytes = free_bytes;
    info_.flush_bytes = 5 * largest_cache_bytes(properties_);
    timer_ = make_timer(info_.flush_bytes);
  }

  DeviceInfo info() override { return info_; }
  void set_wave_size(int) override { throw std::logic_error("a GPU's wave size is fixed"); }
  void stay_out_of_profiles() override { own_kernels_ = false; }
  Timer* timer() override { return timer_.get(); }

  std::byte* allocate(const Allocation& a) override {
    const std::size_t bytes = a.guard_before + a.bytes + a.guard_after;
    Memory<std::byte> memory = gpu::allocate<std::byte>(bytes, a.pinned);
    std::byte* start = memory.get();
    owned_.push_back({std::move(memory), bytes, a.pinned});
    return start + a.guard_before;
  }

  void release(std::byte* base, const Allocation& a) noexcept override {
    std::erase_if(owned_, [&](const Block& b) { return b.memory.get() == base - a.guard_before; });
  }

  // The host puts inputs into pinned memory itself.
  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    if (on_device(to) || on_device(from)) {
      require(hipMemcpy(to, from, bytes, hipMemcpyDefault));
      require(hipStreamSynchronize(nullptr));
      return;
    }
    for_each_piece(bytes, [&](std::size_t begin, std::size_t end) {
      std::memcpy(to + begin, from + begin, end - begin);
    });
  }

  // Between samples the device fills and digests pinned memory too. If the host did, a variant's
  // transfers would meet dirty lines in the CPU's caches, and the ceiling's would not.
  void fill(std::byte* to, std::byte value, std::size_t bytes) override {
    if (!own_kernels_ && !on_device(to)) {
      std::memset(to, static_cast<int>(value), bytes);
      return;
    }
    require(hipMemsetAsync(to, static_cast<int>(value), bytes, nullptr));
    require(hipStreamSynchronize(nullptr));
  }

  std::uint64_t digest(std::span<const std::byte> bytes) override {
    if (!own_kernels_) {
      std::vector<std::byte> on_host(bytes.size());
      copy(on_host.data(), bytes.data(), bytes.size());
      return host_digest(on_host);
    }
    enqueue_digest(bytes, digest_.get());
    return taken_digest(digest_.get(), bytes);
  }

  Observation observe(const std::function<void()>& launch, const LaunchOptions& options) override {
    hipError_t status = hipSuccess;
    std::vector<KernelLaunch> launches;
    const auto logged_launch = [&] {
      launches = launches_of(launch);
      status = hipGetLastError();
    };
    std::optional<Finding> untimed;
    if (own_kernels_) {
      untimed = find_untimed_work(logged_launch, options.outputs);
    } else {
      logged_launch();
      require(hipDeviceSynchronize());
    }

    const std::optional<std::string> refusal = explain_refusal(launches, properties_);
    if (refusal || status != hipSuccess) {
      const std::string message =
          refusal.value_or(std::string("a HIP call failed: ") + hipGetErrorString(status));
      return {.findings = {{FindingKind::launch_error, message}}, .completed = false};
    }
    Observation seen{.resources = resources_of(launches, properties_)};
    if (untimed) seen.findings.push_back(*untimed);
    return seen;
  }

 private:
  struct Block {
    Memory<std::byte> memory;
    std::size_t bytes;
    bool pinned;
  };

  bool on_device(const std::byte* address) const {
    for (const Block& block : owned_) {
      const std::byte* start = block.memory.get();
      if (address >= start && address < start + block.bytes) return !block.pinned;
    }
    return false;
  }

  // Takes each output's digest where the timer would start and where it would stop. Work that the
  // timer would miss changes the output before the first or after the second.
  std::optional<Finding> find_untimed_work(const std::function<void()>& launch,
                                           const std::vector<std::span<const std::byte>>& outputs) {
    const std::size_t count = outputs.size();
    const Memory<unsigned long long> taken = gpu::allocate<unsigned long long>(2 * count, false);
    std::vector<std::uint64_t> before(count);
    for (std::size_t i = 0; i < count; ++i) before[i] = digest(outputs[i]);
    gate_.hold_while([&] {
      for (std::size_t i = 0; i < count; ++i) enqueue_digest(outputs[i], &taken[i]);
      launch();
      for (std::size_t i = 0; i < count; ++i) enqueue_digest(outputs[i], &taken[count + i]);
    });
    require(hipDeviceSynchronize());
    bool early = false;
    bool late = false;
    for (std::size_t i = 0; i < count; ++i) {
      early |= taken_digest(&taken[i], outputs[i]) != before[i];
      late |= taken_digest(&taken[count + i], outputs[i]) != digest(outputs[i]);
    }
    if (!early && !late) return std::nullopt;
    return Finding{FindingKind::untimed_work,
                   std::string("the output changed ") +
                       (early ? "before the timer would start" : "after the timer would stop") +
                       "; fork other streams from gpu.stream and join them to it, with events"};
  }

  static std::uint64_t taken_digest(const unsigned long long* on_device,
                                    std::span<const std::byte> bytes) {
    unsigned long long sum = 0;
    require(hipMemcpy(&sum, on_device, sizeof sum, hipMemcpyDeviceToHost));
    return sum + bytes.size();
  }

  hipDeviceProp_t properties_{};
  DeviceInfo info_;
  std::vector<Block> owned_;  // std::map crashes hipcc 5.2 in C++20
  Memory<unsigned long long> digest_ = gpu::allocate<unsigned long long>(1, false);
  Gate gate_;
  std::unique_ptr<Timer> timer_;
  bool own_kernels_ = true;
};

}  // namespace
}  // namespace kstudy::gpu

std::unique_ptr<kstudy::Device> kstudy::open_device(int index) {
  const std::string missing = std::string("no ") + gpu::vendor_name + " device";
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status != hipSuccess || count == 0) {
    throw UserError(missing + " (" + hipGetErrorName(status) + "); --backend cpu needs none");
  }
  if (index >= count) {
    throw UserError(missing + " " + std::to_string(index) + "; --device goes from 0 to " +
                    std::to_string(count - 1));
  }
  try {
    gpu::require(hipSetDevice(index));
    return std::make_unique<gpu::GpuDevice>(index);
  } catch (const std::exception& error) {
    throw UserError("device " + std::to_string(index) + " cannot start: " + error.what());
  }
}
