// What compiled host code calls by itself: to register kernels, to launch them with <<<>>>, and
// before it touches memory. emulator/driver writes these calls.
#include <fmt/core.h>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

enum class Access : std::uint8_t {
  read,
  write,
  poll,    // a volatile or atomic read, by which the host may wait for a kernel
  escape,  // a write that is volatile or atomic, or that code out of sight may make
};

// Why the host may not make the access, or "".
std::string fault_in(const Region& region, bool is_host_copy, std::uintptr_t address,
                     std::size_t bytes) {
  if (is_host_copy) return region.name + "; the host reaches device memory only by copies";
  const bool inside = region.holds(address, bytes);
  if (inside && region.host_can_access()) return "";
  return describe_range(region, address, bytes) +
         (inside ? "; the host reaches device memory only by copies" : "");
}

[[gnu::noinline]] void check(Access access, std::uintptr_t address, std::size_t bytes,
                             const HostSite* site) {
  Runtime& r = runtime();
  const std::scoped_lock lock(r.mutex);
  Region* variable = r.modules.variable(address);
  Region* region = variable != nullptr ? variable : r.device.memory.near(address);
  if (region == nullptr || bytes == 0) return;
  if (access == Access::escape) {
    const bool is_certain = bytes != SIZE_MAX;
    if (is_certain) r.supervisor->host_wrote(address, r.place_of(site));
    return r.define(address, bytes);
  }

  // The usual case, and a frequent one: with the device idle, nothing can race.
  if (region->host_can_access() && region->holds(address, bytes) && !region->owned_by_harness &&
      r.device.streams.unfinished_at(r.device.streams.host_clock()).empty()) {
    const std::size_t offset = address - region->begin;
    if (access == Access::write) return region->definedness.define(offset, bytes);
    if (!region->definedness.first_undefined(offset, bytes)) return;
  }

  const Actor host{r.place_of(site != nullptr ? site : __kstudy_host_site)};
  const bool is_host_copy = variable != nullptr && variable->space != Space::managed;
  if (const std::string fault = fault_in(*region, is_host_copy, address, bytes); !fault.empty()) {
    r.device.findings.report(kstudy::FindingKind::out_of_bounds, {host}, [&] {
      return fmt::format("{} {} {}", name_of(host), access == Access::write ? "writes" : "reads",
                         fault);
    });
  } else if (access == Access::poll) {
    r.device.streams.host_waits_for_device();
  } else {
    r.device.host_access(*region, address, bytes, access == Access::write ? Use::write : Use::read,
                         host.place);
    if (access == Access::write) r.supervisor->host_wrote(address, host.place);
  }
  r.supervisor->call_ended();
}

// Returns what is left for the C library to free.
[[gnu::noinline]] void* release(void* pointer, const HostSite* site) {
  Runtime& r = runtime();
  const std::scoped_lock lock(r.mutex);
  Region* region = r.device.memory.near(address_of(pointer));
  if (region == nullptr || !region->holds(address_of(pointer), 1)) return pointer;
  const Actor host{r.place_of(site != nullptr ? site : __kstudy_host_site)};
  if (r.registered.erase(region->begin) != 0) {
    r.device.host_access(*region, region->begin, region->bytes, Use::write, host.place);
    r.device.memory.free(*region);
  } else {
    r.device.findings.report(kstudy::FindingKind::launch_error, {host}, [&] {
      return fmt::format("{} gives {} to free or delete, which cannot release it", name_of(host),
                         region->name);
    });
    pointer = nullptr;
  }
  r.supervisor->call_ended();
  return pointer;
}

void watch(Access access, std::uintptr_t address, std::size_t bytes, const HostSite* site) {
  const Runtime& r = runtime();
  if (r.device.memory.may_hold(address) || r.modules.may_be_variable(address)) [[unlikely]] {
    check(access, address, bytes, site);
  }
}

}  // namespace

extern "C" {

void __kstudy_host_read(std::uintptr_t address, std::size_t bytes, const HostSite* site) {
  watch(Access::read, address, bytes, site);
}
void __kstudy_host_write(std::uintptr_t address, std::size_t bytes, const HostSite* site) {
  watch(Access::write, address, bytes, site);
}
void __kstudy_host_poll(std::uintptr_t address, std::size_t bytes, const HostSite* site) {
  watch(Access::poll, address, bytes, site);
}
void __kstudy_host_escape(std::uintptr_t address, std::size_t bytes, const HostSite* site) {
  watch(Access::escape, address, bytes, site);
}
void* __kstudy_host_free(void* pointer, const HostSite* site) {
  return runtime().device.memory.may_hold(address_of(pointer)) ? release(pointer, site) : pointer;
}

Modules::Registered* __kstudyRegisterFatBinary(const EmbeddedModule* embedded) {
  const std::scoped_lock lock(runtime().mutex);
  return &runtime().modules.add(*embedded);
}
void __kstudyRegisterFatBinaryEnd(Modules::Registered*) {}
// Findings point into a module, so it stays.
void __kstudyUnregisterFatBinary(Modules::Registered*) {}

// Clang gives this call and the next further arguments, which mean nothing here.
int __kstudyRegisterFunction(Modules::Registered* module, const void* handle, const char* symbol) {
  const std::scoped_lock lock(runtime().mutex);
  runtime().modules.add_function(*module, handle, symbol);
  return 0;
}

void __kstudyRegisterVar(Modules::Registered* module, void* host_copy, const char* symbol,
                         const char*, int, std::size_t bytes) {
  const std::scoped_lock lock(runtime().mutex);
  runtime().modules.add_variable(*module, host_copy, symbol, bytes);
}

int __kstudyPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                  hipStream_t stream) {
  const std::scoped_lock lock(runtime().mutex);
  runtime().thread().launches.push_back({grid, block, shared_bytes, stream});
  return 0;
}

int __kstudyPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                 hipStream_t* stream) {
  const std::scoped_lock lock(runtime().mutex);
  std::vector<LaunchShape>& launches = runtime().thread().launches;
  // A kernel that is called through a pointer, without <<<>>>, gets an empty grid.
  const LaunchShape shape = launches.empty() ? LaunchShape{0} : launches.back();
  if (!launches.empty()) launches.pop_back();
  *grid = shape.grid;
  *block = shape.block;
  *shared_bytes = shape.shared_bytes;
  *stream = shape.stream;
  return 0;
}
}
