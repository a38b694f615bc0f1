#include "harness/backends/cpu/check/sites.hpp"

#include <execinfo.h>

#include <deque>
#include <map>

#include "harness/backends/cpu/check/windows.hpp"
#include "harness/backends/cpu/run/fibers.hpp"

namespace kstudy::emulator {
namespace {

struct Sites {
  std::deque<CodeSite> all;
  std::map<std::pair<std::uint64_t, std::uintptr_t>, CodeSite*> by_place;
  std::map<CallStack, CodeSite*> by_calls;
};

Sites& sites() {
  static Sites& lasting = *new Sites;  // a variant's destructors may make HIP calls at exit
  return lasting;
}

CodeSite& add_site(const CallStack& calls) {
  std::deque<CodeSite>& all = sites().all;
  // Past the limit only the blame for a race's earlier access suffers.
  const auto number = static_cast<std::uint32_t>(all.size()) % (1U << site_bits);
  return all.emplace_back(CodeSite{.number = number, .calls = calls});
}

// Host frames may lack frame pointers, so this takes the slow way.
CallStack unwind_host() {
  std::array<void*, std::tuple_size_v<CallStack>> addresses{};
  backtrace(addresses.data(), addresses.size());
  return std::bit_cast<CallStack>(addresses);
}

CallStack walk_fiber(const Frame* frame) {
  CallStack calls{};
  for (std::uintptr_t& call : calls) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (!is_thread_local_memory(address) || address + sizeof(Frame) > stack_top) break;
    call = frame->return_address;
    if (frame->caller <= frame) break;
    frame = frame->caller;
  }
  return calls;
}

}  // namespace

CodeSite& find_site(const Frame* frame, CodeSite*& recent) {
  CodeSite*& site = sites().by_place[{place_of(frame), frame->caller->return_address}];
  if (site == nullptr) {
    site = &add_site(current_thread != nullptr ? walk_fiber(frame) : unwind_host());
    site->place = place_of(frame);
    site->called_from = frame->caller->return_address;
  }
  recent = site;
  return *site;
}

const CodeSite& host_site() {
  const CallStack calls = unwind_host();
  CodeSite*& site = sites().by_calls[calls];
  if (site == nullptr) site = &add_site(calls);
  return *site;
}

const CodeSite& site_numbered(std::uint32_t number) { return sites().all[number]; }

void forget_site_regions() {
  for (CodeSite& site : sites().all) site.region_bytes = 0;
  close_windows();
}

void forget_sites() {
  close_windows();
  recent_sites.fill(nullptr);
  sites() = {};
}

}  // namespace kstudy::emulator
