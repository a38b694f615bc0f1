#include "harness/backends/cpu/check/access.hpp"

#include <fmt/core.h>
#include <hip/detail/indices.h>

#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/count/counters.hpp"
#include "harness/backends/cpu/run/collectives.hpp"
#include "harness/backends/cpu/run/kernel.hpp"

namespace kstudy::emulator {
namespace {

const char* verb(Use use) { return use == Use::read ? "reads" : "writes"; }

std::string describe(std::uintptr_t address, std::size_t bytes) {
  if (const Region* region = region_near(address)) {
    // A program's own variables lie right beside its __device__ ones.
    return describe_range(*region, address, bytes) +
           (region->is_symbol() ? ", or else a host variable beside it" : "");
  }
  if (address < 65536)
    return fmt::format("{} bytes at offset {} from a null pointer", bytes, address);
  return fmt::format(
      "{} bytes that are in no device buffer: a host pointer, or an index far out of range", bytes);
}

// The access must not happen, so the launch ends here, as it would on a GPU that noticed.
[[noreturn]] void refuse_access(const GpuThread& thread, const CodeSite& site,
                                std::uintptr_t address, std::size_t bytes, Use use) {
  report(FindingKind::out_of_bounds, {actor(thread, site)}, [&](const Names& who) {
    if (site.region_bytes != 0 && site.region->holds(address, bytes)) {
      return fmt::format("{} writes {}, which kernels can only read", who[0], site.region->name);
    }
    return fmt::format("{} {} {}", who[0], verb(use), describe(address, bytes));
  });
  abandon_launch();
}

[[gnu::noinline]] void find_region(const GpuThread& thread, CodeSite& site, std::uintptr_t address,
                                   std::size_t bytes, Use use) {
  Region* region = region_near(address);
  if (region == nullptr || !region->holds(address, bytes)) region = read_only_region(address);
  if (region == nullptr) region = template_symbol_region(address);
  if (region == nullptr) region = shared_guard_region(address);
  if (region == nullptr || !region->holds(address, bytes))
    refuse_access(thread, site, address, bytes, use);
  if (region->space == Space::shared) use_shared(*region);
  site.region = region;
  site.region_begin = region->begin;
  site.region_bytes = region->bytes;
}

[[gnu::noinline]] void report_unwritten(const GpuThread& thread, const CodeSite& site,
                                        std::uintptr_t address, std::size_t bytes) {
  report(FindingKind::uninitialized_read, {actor(thread, site)}, [&](const Names& who) {
    return fmt::format("{} reads {}, which nothing in its block has written", who[0],
                       describe_range(*site.region, address, bytes));
  });
}

}  // namespace

template <Use use, Manner manner>
void kernel_access(GpuThread& thread, const Frame* frame, std::uintptr_t address,
                   std::size_t bytes) {
  if (bytes == 0) return;
  CodeSite& site = site_of(frame);
  if (address - site.region_begin >= site.region_bytes ||
      bytes > site.region_bytes - (address - site.region_begin)) [[unlikely]] {
    find_region(thread, site, address, bytes, use);
  }
  Region& region = *site.region;
  if (region.space == Space::read_only || region.space == Space::constant) {
    if (use != Use::read) refuse_access(thread, site, address, bytes, use);
    if (region.space == Space::read_only) return;
  } else if (counting) {
    log_access(thread, site, {address, bytes, use, region.space});
  }

  const std::size_t offset = address - region.begin;
  // Only the first byte: a struct's padding, or the unused end of a vector, need not be written.
  if (use != Use::write && manner != Manner::as_atomic_store && region.space == Space::shared &&
      !is_written(region, offset)) {
    report_unwritten(thread, site, address, bytes);
  }
  if (use != Use::read && thread.absent_value.site != nullptr) report_absent_value(thread);

  const bool signals =
      manner != Manner::plain && (use != Use::write || take_fresh_fence(thread.number));
  if (signals && use != Use::write) acquire(thread.number, address);
  shadow_access<use>(region, offset, bytes, stamp_now(thread.number, site.number, signals));
  if (signals && use != Use::read) publish(thread.number, address);
  if (manner == Manner::plain && !counting) assign_window(site, frame);
  if (signals) stop_endless_signalling(thread, site);
}

#define KSTUDY_KERNEL_ACCESS(use, manner)                                                         \
  template void kernel_access<Use::use, Manner::manner>(GpuThread&, const Frame*, std::uintptr_t, \
                                                        std::size_t)
KSTUDY_KERNEL_ACCESS(read, plain);
KSTUDY_KERNEL_ACCESS(write, plain);
KSTUDY_KERNEL_ACCESS(read, as_volatile);
KSTUDY_KERNEL_ACCESS(write, as_volatile);
KSTUDY_KERNEL_ACCESS(read, as_atomic);
KSTUDY_KERNEL_ACCESS(atomic, as_atomic);
KSTUDY_KERNEL_ACCESS(atomic, as_atomic_store);

void stop_endless_signalling(const GpuThread& thread, const CodeSite& site) {
  if (!block_signals_endlessly()) return;
  report(FindingKind::timeout, {actor(thread, site)}, [](const Names& who) {
    return who[0] +
           " is still spinning after a million fences and flags; the emulator runs one block at a "
           "time, so a block cannot wait for another to start";
  });
  abandon_launch();
}

void host_access(const Frame* frame, std::uintptr_t address, std::size_t bytes, Use use) {
  Region* region = region_near(address);
  if (region == nullptr || bytes == 0 || region->space == Space::shared) return;
  // A program's own variables lie right beside its __device__ ones.
  if (region->is_symbol() &&
      (!region->holds(address, bytes) || read_only_region(address) != nullptr))
    return;

  const CodeSite& site = site_of(frame);
  if (region->space != Space::pinned || !region->holds(address, bytes)) {
    report(FindingKind::out_of_bounds, {{&site}}, [&](const Names& who) {
      return fmt::format(
          "{} {} {}{}", who[0], verb(use), describe_range(*region, address, bytes),
          region->space == Space::pinned ? "" : "; the host reaches device memory only by copies");
    });
    return;
  }
  const Stamp stamp = stamp_now(0, site.number, false);
  if (use == Use::read)
    return shadow_access<Use::read>(*region, address - region->begin, bytes, stamp);
  shadow_access<Use::write>(*region, address - region->begin, bytes, stamp);
  const auto holds_it = [&](std::span<const std::byte> output) {
    return address - reinterpret_cast<std::uintptr_t>(output.data()) < output.size();
  };
  if (std::any_of(timed_outputs.begin(), timed_outputs.end(), holds_it) &&
      !timer_has_started_for_host()) {
    report(FindingKind::untimed_work, {{&site}}, [](const Names& who) {
      return who[0] + " writes the output before the timer starts; do the work on the device";
    });
  }
}

void misaligned_access(const Frame* frame, std::uintptr_t address, std::size_t alignment) {
  const GpuThread* thread = current_thread;
  if (thread == nullptr) return;
  report(FindingKind::misaligned, {actor(*thread, site_of(frame))}, [&](const Names& who) {
    const Region* region = region_near(address);
    return fmt::format(
        "{} accesses {} through a type that needs {}-byte alignment, but the address is {} past a "
        "multiple of {}",
        who[0], region != nullptr ? describe_range(*region, address, 1) : "memory", alignment,
        address % alignment, alignment);
  });
  abandon_launch();
}

void index_outside(long long index, std::size_t extent, const char* array) {
  const GpuThread* thread = current_thread;
  if (thread == nullptr) return;
  const Actor culprit = actor(*thread, site_of(KSTUDY_HOOK_FRAME));
  report(FindingKind::out_of_bounds, {culprit}, [&](const Names& who) {
    return fmt::format("{} uses index {} in `{}`, where the last is {}", who[0], index, array,
                       extent - 1);
  });
  abandon_launch();
}

}  // namespace kstudy::emulator
