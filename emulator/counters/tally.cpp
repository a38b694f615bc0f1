#include "emulator/counters/tally.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/source_text.hpp"

namespace kstudy::emulator {
namespace {

constexpr std::size_t most_bottlenecks = 4;

SourceLine line_at(const Place& place) {
  return place.empty() ? SourceLine{} : SourceLine{place.front().file, place.front().line};
}

// Limits that no instruction causes are blamed on the line that waits longest.
double blame_for(Limit limit, const ByLimit& blame) {
  const bool is_of_the_grid = limit == Limit::small_grid || limit == Limit::occupancy ||
                              limit == Limit::block_starts || limit == Limit::launches;
  return is_of_the_grid ? blame[Limit::load_latency] + blame[Limit::serial_steps] : blame[limit];
}

}  // namespace

KernelTally& Tally::begin_kernel(const Kernel& kernel, const Occupancy& occupancy) {
  return kernel_.emplace(kernel, occupancy);
}

BufferTraffic& Tally::buffer(const std::byte* start, std::size_t bytes, const std::string& name) {
  BufferTraffic& traffic = buffers_[start].traffic;
  if (traffic.size != bytes) traffic = {name, static_cast<double>(bytes)};
  return traffic;
}

void Tally::add(Account& account, double time, const std::function<Bottleneck()>& describe) {
  account.total += time;
  if (time <= account.greatest) return;
  account.greatest = time;
  account.example = describe();
}

// Of the running kernel, at the place that is most to blame among those that access `buffer`.
Bottleneck Tally::describe(const KernelTally& running, Limit limit, const BufferTraffic* buffer) {
  const auto worst = std::ranges::max_element(running.places, {}, [&](const PlaceTally& place) {
    const bool has_a_line = !running.kernel->places[&place - running.places.data()].empty();
    return std::tuple(has_a_line && (buffer == nullptr || place.buffer == buffer),
                      blame_for(limit, place.blame), place.counts.active_lanes);
  });
  Bottleneck bottleneck{.limit = limit,
                        .blocks = running.occupancy.blocks,
                        .block_threads = running.occupancy.block_threads,
                        .figure = running.figure_for(limit)};
  if (worst == running.places.end()) return bottleneck;
  bottleneck.source = line_at(running.kernel->places[worst - running.places.begin()]);
  if (worst->buffer != nullptr) bottleneck.buffer = worst->buffer->name;
  return bottleneck;
}

Competition Tally::competition() {
  Competition all;
  for (auto& [start, buffer] : buffers_) {
    const auto [bytes, swept, drift] = buffer.traffic.sweeps.end_kernel(buffer.traffic.size);
    all = {all.bytes + bytes, all.swept + swept, all.drift + drift};
  }
  return all;
}

Work Tally::end_kernel() {
  if (!kernel_) return {};
  KernelTally& running = *kernel_;
  running.complete();
  const Competition competing = competition();
  MemoryTraffic all;
  for (auto& [start, buffer] : buffers_) {
    const auto [bytes, written, fills] = buffer.traffic.end_kernel(competing);
    add(buffer.account, bytes, [&] { return describe(running, Limit::memory, &buffer.traffic); });
    all = {all.bytes + bytes, all.written + written, all.fills + fills};
  }
  // Local memory and copies stand as a buffer of no size, since none of their traffic is needed.
  add(buffers_[nullptr].account, running.local_memory().read,
      [&] { return describe(running, Limit::memory, &running.local_memory()); });
  Prediction prediction = running.predict(all);
  const double launch =
      figures::further_launch + (counters_.launches > 0 ? figures::after_a_kernel : 0);
  prediction.limits[Limit::launches] = launch;
  for (std::size_t i = 0; i < accounts_.size(); ++i) {
    add(accounts_[i], prediction.limits.values[i], [&] { return describe(running, Limit(i)); });
  }

  for (std::size_t i = 0; i < running.places.size(); ++i) {
    const Counts& counts = running.places[i].counts;
    if (counts.active_lanes == 0 && counts.barriers == 0) continue;
    const SourceLine source = line_at(running.kernel->places[i]);
    by_line_[{source.file, source.line}] += counts;
  }
  ++counters_.launches;
  counters_.threads += running.occupancy.blocks * running.occupancy.block_threads;
  kernel_.reset();
  return {Engine::compute, launch + prediction.time};
}

Work Tally::add_transfer(Engine engine, double start_time, double time) {
  const Limit limit = engine == Engine::compute ? Limit::memory : Limit::host_link;
  add(account_of(limit), time, [&] { return Bottleneck{limit}; });
  if (limit == Limit::memory) {
    add(buffers_[nullptr].account, time * figures::memory_bytes_per_ns,
        [&] { return Bottleneck{limit}; });
  }
  add(account_of(Limit::launches), start_time, [] { return Bottleneck{Limit::launches}; });
  return {engine, start_time + time};
}

Work Tally::count_copy(Engine engine, std::uint64_t bytes, std::uint64_t rows) {
  counters_.bytes_copied += bytes;
  const double early = std::min<double>(rows, figures::early_rows);
  const double for_rows = early * figures::early_row + (rows - early) * figures::late_row;
  const double for_bytes = engine == Engine::compute ? 2 * bytes / figures::memory_bytes_per_ns
                                                     : bytes / figures::host_bytes_per_ns;
  return add_transfer(engine, figures::further_launch, std::max(for_rows, for_bytes));
}

Work Tally::count_fill(std::uint64_t bytes) {
  return add_transfer(Engine::compute, figures::small_memset, bytes / figures::memory_bytes_per_ns);
}

// A buffer that crosses more than once says more about the traffic than the largest does.
void Tally::blame_a_buffer() {
  Account& memory = account_of(Limit::memory);
  const double bytes = memory.total * figures::memory_bytes_per_ns;
  double greatest_excess = bytes / 10;
  for (auto& [start, buffer] : buffers_) {
    const Account account = std::exchange(buffer.account, {});
    if (account.total - buffer.traffic.size <= greatest_excess) continue;
    greatest_excess = account.total - buffer.traffic.size;
    memory.example = account.example;
  }
  memory.example.figure = std::round(bytes);
}

Counters Tally::take(double finish_time, unsigned host_waits) {
  Counters counters = std::exchange(counters_, {});
  for (auto& [where, counts] : std::exchange(by_line_, {})) {
    const auto& [file, line] = where;
    for_each_count(counts,
                   [](const char*, auto& count) { count = std::llround(count / count_parts); });
    counters.lines.push_back({{file, line, line_text(file, line)}, counts});
    counters.total += counts;
  }

  counters.modelled_cost = (finish_time + figures::first_launch - figures::further_launch) / 1000;
  blame_a_buffer();
  Account& launches = account_of(Limit::launches);
  launches.total -= figures::further_launch;  // nothing saves the first
  launches.total += host_waits * figures::host_round_trip;
  launches.example.figure = host_waits;
  std::ranges::stable_sort(accounts_, std::greater{}, &Account::total);
  for (Account& account : std::span(accounts_).first(most_bottlenecks)) {
    if (account.total <= 0) break;
    Bottleneck& bottleneck = counters.bottlenecks.emplace_back(account.example);
    bottleneck.us = account.total / 1000;
    bottleneck.source.text = line_text(bottleneck.source.file, bottleneck.source.line);
  }
  accounts_ = {};
  return counters;
}

}  // namespace kstudy::emulator
