#include "harness/backends/cpu/check/allocations.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <new>
#include <span>

#include "harness/backends/cpu/check/shadow.hpp"
#include "harness/backends/cpu/check/sites.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t least_margin = std::size_t{1} << 20;
// Freed addresses are not reused at once, so that a stale pointer is known for what it is.
constexpr std::size_t quarantine_length = 64;

struct Allocations {
  std::map<const Region*, std::span<std::byte>> mappings;
  std::deque<const Region*> quarantine;
  std::size_t live_bytes = 0;
};

Allocations& allocations() {
  static Allocations& lasting = *new Allocations;  // a variant's destructors may free at exit
  return lasting;
}

}  // namespace

std::size_t total_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }
std::size_t free_memory() { return total_memory() - allocations().live_bytes; }

Region& allocate_region(Region region, std::size_t before, std::size_t after) {
  if (region.bytes > free_memory()) throw std::bad_alloc();
  // An index that is wrong by the buffer's own length must not land in the next buffer.
  const std::size_t margin = (region.bytes / least_margin + 1) * least_margin;
  const std::size_t length = margin + before + region.bytes + after + margin;
  void* mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  madvise(mapping, length, region.bytes < least_margin ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  region.begin = reinterpret_cast<std::uintptr_t>(mapping) + margin + before;
  region.reach = margin;
  Region& added = add_region(std::move(region));
  allocations().mappings[&added] = {static_cast<std::byte*>(mapping), length};
  allocations().live_bytes += added.bytes;
  return added;
}

void free_region(Region& region) {
  auto& [mappings, quarantine, live_bytes] = allocations();
  region.freed = true;
  live_bytes -= region.bytes;
  forget_site_regions();
  drop_shadow(region);
  madvise(mappings[&region].data(), mappings[&region].size(), MADV_DONTNEED);
  quarantine.push_back(&region);
  if (quarantine.size() <= quarantine_length) return;

  const auto oldest = mappings.extract(quarantine.front());
  quarantine.pop_front();
  munmap(oldest.mapped().data(), oldest.mapped().size());
  remove_region(*oldest.key());
}

}  // namespace kstudy::emulator
