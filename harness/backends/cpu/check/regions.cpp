#include "harness/backends/cpu/check/regions.hpp"

#include <fmt/core.h>
#include <link.h>

#include <deque>
#include <map>
#include <span>

#include "harness/backends/cpu/check/source_lines.hpp"
#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {
namespace {

struct Regions {
  std::map<std::uintptr_t, Region> by_begin;
  std::deque<Region> read_only;
  std::multimap<std::string, bool> symbol_templates;  // name -> is __constant__
};

template <class T>
Region built_in(const T& variable) {
  return {.begin = reinterpret_cast<std::uintptr_t>(&variable),
          .bytes = sizeof variable,
          .space = Space::read_only,
          .name = "a built-in variable"};
}

// Variants declare their symbols before main starts, and may free memory after it ends.
Regions& regions() {
  static Regions& lasting =
      *new Regions{.read_only = {built_in(thread_index), built_in(block_index),
                                 built_in(block_sides), built_in(grid_sides), built_in(wave_size)}};
  return lasting;
}

int find_read_only_segment(dl_phdr_info* object, std::size_t, void* search) {
  Region& found = *static_cast<Region*>(search);
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const std::uintptr_t begin = object->dlpi_addr + segment.p_vaddr;
    const bool read_only = segment.p_type == PT_GNU_RELRO ||
                           (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
    if (read_only && found.begin - begin < segment.p_memsz) {
      found.begin = begin;
      found.bytes = segment.p_memsz;
      return 1;
    }
  }
  return 0;
}

}  // namespace

Region& add_region(Region&& region) {
  const std::uintptr_t begin = region.begin;
  return regions().by_begin.try_emplace(begin, std::move(region)).first->second;
}

void remove_region(const Region& region) {
  const std::uintptr_t begin = region.begin;
  regions().by_begin.erase(begin);
}

Region* region_at(std::uintptr_t begin) {
  const auto found = regions().by_begin.find(begin);
  return found == regions().by_begin.end() ? nullptr : &found->second;
}

Region* region_near(std::uintptr_t address) {
  auto& all = regions().by_begin;
  Region* nearest = nullptr;
  std::size_t distance = SIZE_MAX;
  const auto next = all.upper_bound(address);
  if (next != all.begin()) {
    Region& before = std::prev(next)->second;
    const std::size_t past_end = std::max(address - before.begin, before.bytes) - before.bytes;
    if (past_end < before.reach) std::tie(nearest, distance) = std::pair(&before, past_end);
  }
  if (next != all.end() && next->first - address < std::min(distance, next->second.reach)) {
    nearest = &next->second;
  }
  return nearest;
}

Region* read_only_region(std::uintptr_t address) {
  for (Region& region : regions().read_only) {
    if (region.holds(address, 1)) return &region;
  }
  Region segment{.begin = address, .space = Space::read_only, .name = "read-only data"};
  if (dl_iterate_phdr(find_read_only_segment, &segment) == 0) return nullptr;
  return &regions().read_only.emplace_back(std::move(segment));
}

Region* template_symbol_region(std::uintptr_t address) {
  for (const auto& [name, constant] : regions().symbol_templates) {
    const std::optional<LinkedSymbol> symbol = linked_symbol_at(address);
    if (symbol && symbol->name.find(fmt::format("{}{}I", name.size(), name)) != std::string::npos) {
      declare_symbol(reinterpret_cast<void*>(symbol->begin), symbol->bytes, name.c_str(), constant);
      return region_at(symbol->begin);
    }
  }
  return nullptr;
}

Region* shared_guard_region(std::uintptr_t address) {
  const std::optional<LinkedSymbol> symbol = linked_symbol_at(address);
  if (!symbol || !symbol->name.starts_with("_ZGV") ||
      symbol->name.find("kstudy_shared") == std::string::npos) {
    return nullptr;
  }
  *reinterpret_cast<char*>(symbol->begin) = 1;
  return &regions().read_only.emplace_back(Region{.begin = symbol->begin,
                                                  .bytes = symbol->bytes,
                                                  .space = Space::read_only,
                                                  .name = "a guard"});
}

std::string describe_range(const Region& region, std::uintptr_t address, std::size_t bytes) {
  const auto first = static_cast<std::ptrdiff_t>(address - region.begin);
  const std::string range =
      bytes == 1
          ? fmt::format("byte {}", first)
          : fmt::format("bytes {} to {}", first, static_cast<std::ptrdiff_t>(first + bytes - 1));
  const std::string fault = region.freed ? ", which has been freed"
                            : region.holds(address, bytes)
                                ? ""
                                : fmt::format(", which has {} bytes", region.bytes);
  return fmt::format("{} of {}{}", range, region.name, fault);
}

bool declare_symbol(const volatile void* address, std::size_t bytes, const char* name,
                    bool constant) {
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  if (region_at(begin) == nullptr) {
    add_region({.begin = begin,
                .bytes = bytes,
                .reach = 4096,
                .space = constant ? Space::constant : Space::symbol,
                .name = fmt::format("{} `{}`", constant ? "__constant__" : "__device__", name)});
  }
  return true;
}

bool declare_symbol_template(const char* name, bool constant) {
  regions().symbol_templates.emplace(name, constant);
  return true;
}

}  // namespace kstudy::emulator
