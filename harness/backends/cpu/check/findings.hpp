// Collects the findings of one observed launch, without repeats.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "harness/backends/cpu/run/block.hpp"
#include "reports/report.hpp"

namespace kstudy::emulator {

// Who made an access or a call.
struct Actor {
  const CodeSite* site = nullptr;
  const char* host_work = "host code";  // null for a thread of a kernel
  uint3 block{};
  uint3 thread{};
};

inline Actor actor(const GpuThread& thread, const CodeSite& site) {
  return {&site, nullptr, block_index, thread.index};
}

std::string index_text(uint3 index);

// For each actor, "thread (1,0,0) of block (0,0,0) at mine.hip:14".
using Names = std::vector<std::string>;

// Set once a launch has failed or been abandoned. The rest of its work is skipped.
inline constinit bool cut_short = false;

// Whether is_news has been asked this already.
bool is_known(FindingKind kind, std::initializer_list<const CodeSite*> sites);
// False for the same kind at the same sites again, and once a kind has a few findings.
bool is_news(FindingKind kind, std::initializer_list<const CodeSite*> sites);
Names names_of(std::initializer_list<Actor> actors);
void add_finding(FindingKind kind, std::initializer_list<Actor> actors, std::string message);

// A faulty kernel repeats its fault in most threads, so `message(names)` is called only for news.
template <class Message>
void report(FindingKind kind, std::initializer_list<Actor> actors, Message message) {
  if (is_news(kind, {actors.begin()->site, (actors.end() - 1)->site})) {
    add_finding(kind, actors, message(names_of(actors)));
  }
}

std::vector<Finding> take_findings();

}  // namespace kstudy::emulator
