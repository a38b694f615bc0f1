#include "reports/bottlenecks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/counts.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

constexpr double wasteful_percent = 60;  // of the ideal; a misaligned row costs less than that
constexpr double extra_traffic = 1.2;    // times the bytes that the case needs
constexpr double close_behind = 0.3;     // of the time of the limit that binds
constexpr double little_to_gain = 1.1;   // times that of the bytes alone
constexpr double mostly_idle_percent = 70;
constexpr double launch_us = 3;

// One bottleneck, in the words of its run.
class Wording {
 public:
  Wording(const Bottleneck& bottleneck, const Counters& counters)
      : it_(bottleneck), counters_(counters) {
    for (const auto& [source, counts] : counters.lines) {
      if (source.file == it_.source.file && source.line == it_.source.line) counts_ = counts;
    }
  }

  // It needs nothing that it does not use.
  bool is_bare_bandwidth() const {
    return it_.limit == Limit::memory &&
           (counters_.bytes_needed == 0 || it_.figure < extra_traffic * counters_.bytes_needed);
  }

  // Every byte passes through the caches once, and that is no fault.
  bool is_only_in_the_way() const { return it_.limit == Limit::l2_cache && !shows_waste(); }

  bool shows_waste() const {
    const bool is_of_requests = it_.limit == Limit::l2_cache || it_.limit == Limit::banks;
    return (is_of_requests && !waste().empty()) || it_.limit == Limit::constant_reads;
  }

  // "LIMIT: what the line does, and what would be good; the next step"
  std::string text() const {
    if (it_.buffer == "local memory") {
      return fmt::format(
          "local memory: {} indexes an array by a variable, so it cannot stay in registers; unroll "
          "its loops to a fixed length, or use shared memory",
          line());
    }
    switch (it_.limit) {
      case Limit::launches:
        if (it_.figure > 0) {
          return fmt::format(
              "launches: the host waits for the device {}, where it need not at all; drop the "
              "synchronisation after {}, and finish the work on the device",
              counted(std::llround(it_.figure), "time"), it_.blocks == 0 ? "the copies" : line());
        }
        return fmt::format(
            "launches: {} start one after another, for {} in all, where one would do; do more in "
            "each kernel{}",
            counters_.launches > 1 ? counted(counters_.launches, "kernel") : "kernels and copies",
            time_text(it_.us), it_.blocks == 0 ? "" : ", such as that of " + line());
      case Limit::memory:
        return memory();
      case Limit::host_link:
        return host_link();
      case Limit::l2_cache:
        return "the L2 cache: " +
               waste_or(fmt::format(
                   "the accesses of {}{} pass through it, where each byte should do so once; "
                   "keep what a block reuses in shared memory or registers",
                   line(), to_buffer()));
      case Limit::banks:
        return banks();
      case Limit::constant_reads:
        return fmt::format(
            "constant memory: the lanes of {} read different addresses, which it serves one at a "
            "time; read one address a wave, or keep the table in shared or global memory",
            line());
      case Limit::instructions:
        return instructions();
      case Limit::atomics:
        return fmt::format("atomics: those of {}{} take turns at one address, {} in all, where {}",
                           line(), to_buffer(), counts_.atomics,
                           counts_.atomics > 2 * it_.blocks
                               ? "one a block would do; combine values in the block first"
                               : "a few hundred plain adds would not matter; use fewer blocks, and "
                                 "no lock or swap loop");
      case Limit::block_starts:
        if (has_mostly_idle_blocks())
          return idle_blocks("starting blocks", "launch only as many as the data needs");
        return fmt::format(
            "starting blocks: {} around {} end sooner than new ones can start; give a block 256 "
            "threads and a thread several elements",
            grid(), line());
      case Limit::small_grid:
        if (has_mostly_idle_blocks())
          return idle_blocks("too few busy blocks", "spread the work over them all");
        return fmt::format(
            "too small a grid: with {}, most of the device idles while {} waits; spread the work "
            "over about 1,000 blocks of 256",
            grid(), line());
      case Limit::occupancy:
        return fmt::format(
            "occupancy: it is {:.0f}%, and under 50% too few waves run while {} waits; {}",
            100 * it_.figure, line(),
            it_.block_threads < 64 ? "use blocks of 128 threads or more"
                                   : "use less shared memory a thread");
      case Limit::load_latency:
        return fmt::format(
            "memory latency: a thread has {} in flight at {}{}; to have {}, issue more or wider "
            "loads before the first use",
            bytes_text(std::round(it_.figure)), line(), in_buffer(),
            std::round(it_.figure) < 16 ? "16 B or more" : "more");
      case Limit::serial_steps:
        return serial_steps();
    }
    return "";
  }

 private:
  // "line 14", with the file's name where the kernels span several.
  std::string line() const {
    const SourceLine& source = it_.source;
    if (source.line == 0) return "an unknown line";
    const bool one_file = std::ranges::all_of(
        counters_.lines, [&](const LineCounts& line) { return line.source.file == source.file; });
    const std::string file = source.file.substr(source.file.rfind('/') + 1);
    return fmt::format("{}line {}", one_file ? "" : file + " ", source.line);
  }

  bool has_mostly_idle_lanes() const { return idle_percent(counts_) >= mostly_idle_percent; }
  bool has_mostly_idle_blocks() const { return it_.figure > 0.5; }  // for a limit of the grid

  std::string to_buffer() const { return it_.buffer.empty() ? "" : " to " + it_.buffer; }
  std::string in_buffer() const { return it_.buffer.empty() ? "" : " (" + it_.buffer + ")"; }
  std::string grid() const {
    return counted(it_.blocks, "block") + " of " + counted(it_.block_threads, "thread");
  }

  // Empty if the line's requests are as good as they can be.
  std::string waste() const {
    if (it_.limit == Limit::banks && counts_.bank_conflicts * 2 >= counts_.shared_requests &&
        counts_.bank_conflicts > 0) {
      return fmt::format(
          "{} has {}-way bank conflicts in shared memory, where none is ideal; pad or swizzle the "
          "array so that lanes use different banks",
          line(), counts_.worst_bank_conflict);
    }
    const bool stores = ideal_percent(counts_.stores) <= ideal_percent(counts_.loads);
    const Traffic& traffic = stores ? counts_.stores : counts_.loads;
    if (ideal_percent(traffic) > wasteful_percent) return "";
    return fmt::format(
        "{} {} touch {} sectors a request where {} would do; give neighbouring lanes neighbouring "
        "addresses, through shared memory if need be",
        line(), stores ? "stores" : "loads", short_number_text(sectors_per_request(traffic)),
        short_number_text(per_request(traffic.ideal_sectors, traffic)));
  }

  std::string waste_or(const std::string& otherwise) const {
    if (!waste().empty()) return waste();
    if (!has_mostly_idle_lanes()) return otherwise;
    return fmt::format(
        "{:.0f}% of the lanes sit out the requests of {}, where none should; avoid the divergence, "
        "so that a whole wave moves neighbouring addresses at once",
        idle_percent(counts_), line());
  }

  std::string idle_blocks(const char* limit, const char* next_step) const {
    return fmt::format("{}: of {}, {:.0f}% find no work at {}, where none should idle; {}", limit,
                       grid(), std::floor(100 * it_.figure), line(), next_step);
  }

  std::string host_link() const {
    const std::string time = time_text(it_.us);
    if (it_.blocks != 0) {
      return fmt::format(
          "the link to the host: {} holds it for {}; only fewer bytes would help, as when the data "
          "stays on the device",
          line(), time);
    }
    // With both directions busy throughout, the run takes half as long as its copies.
    return fmt::format("the link to the host: uploads and downloads add up to {}, {}", time,
                       counters_.modelled_cost > 0.6 * it_.us
                           ? "much of it one way at a time; overlap them, in more chunks on "
                             "several streams"
                           : "and overlap as they should; only fewer bytes would help");
  }

  std::string memory() const {
    const std::string where = it_.blocks == 0 ? "copies and memsets" : line() + in_buffer();
    if (counters_.bytes_needed == 0) {
      return fmt::format("memory bandwidth: it moves {}, most at {}; only fewer bytes would help",
                         bytes_text(it_.figure), where);
    }
    if (is_bare_bandwidth()) {
      return "memory bandwidth, as it should be: each byte moves once, most at " + where;
    }
    return fmt::format(
        "memory bandwidth: past the caches it moves {}x the bytes that it needs, where 1x is "
        "ideal, with the extra at {}; {}",
        number_text(it_.figure / counters_.bytes_needed), where, fewer_bytes());
  }

  const char* fewer_bytes() const {
    if (it_.blocks == 0) return "drop those, and let a kernel write each result once, in its place";
    if (!waste().empty()) {
      return counters_.total.shared_requests > 0
                 ? "let a wave move whole sectors, as in tile rows of 128 B that are aligned to 32 "
                   "B"
                 : "use all of each sector at once, through a tile in shared memory";
    }
    if (ideal_percent(counts_.stores) < 95)
      return "align the stores to 32 B, since a sector that is stored in part is fetched too";
    return "keep partial results in registers or shared memory";
  }

  std::string banks() const {
    if (counts_.shuffles > 0) {
      return fmt::format(
          "shuffles: {} runs {}, and each costs as much as a load; let a thread do more in its "
          "own registers between them",
          line(), counts_.shuffles);
    }
    return (counts_.shared_requests > 0 ? "shared memory: " : "the L1 cache: ") +
           waste_or(fmt::format("{} makes many small requests, where a lane could move 16 bytes "
                                "in one; widen them, or keep values in registers",
                                line()));
  }

  std::string instructions() const {
    const double idle = idle_percent(counters_.total);
    return fmt::format(
        "instructions: a wave runs about {:.0f}, most at {}, and should wait for memory instead; "
        "{}",
        it_.figure, line(),
        idle > 30
            ? fmt::format("{:.0f}% of the lanes are idle, so keep busy threads together", idle)
            : "give a thread more elements, and avoid division by a variable");
  }

  std::string serial_steps() const {
    if (counts_.loads.requests > 0 && counts_.atomics + counts_.shared_requests == 0 &&
        (has_mostly_idle_lanes() || !waste().empty())) {
      return fmt::format(
          "serial steps: {} waits for one small load from the L1 cache after another, where a wave "
          "should load whole lines at once; give all its lanes neighbouring addresses",
          line());
    }
    if (counts_.atomics > 0 && counts_.shuffles == 0) {
      return fmt::format(
          "serial steps: the atomics of {} wait for each other, where one a wave would do; combine "
          "values with shuffles first",
          line());
    }
    const char* steps = counts_.shuffles > 0   ? "shuffles"
                        : counts_.barriers > 0 ? "barriers"
                                               : "steps";
    return fmt::format(
        "serial steps: a block waits longer for a chain of {} at {} than for its data, where the "
        "data should rule; give a thread more elements before the chain",
        steps, line());
  }

  const Bottleneck& it_;
  const Counters& counters_;
  Counts counts_{};  // of its line
};

}  // namespace

std::string bottleneck_sentence(const Counters& counters) {
  const std::vector<Bottleneck>& all = counters.bottlenecks;
  if (all.empty()) return "";
  const Wording first(all[0], counters);
  // On a small case only waste says anything about a large one.
  if (all[0].us < launch_us / (all[0].limit == Limit::small_grid ? 1 : 2)) {
    const auto wasteful = std::ranges::find_if(
        all, [&](const Bottleneck& each) { return Wording(each, counters).shows_waste(); });
    if (wasteful != all.end()) {
      return "limited by the launch at this size, then by " + Wording(*wasteful, counters).text();
    }
    return fmt::format("limited by the launch: {} take {} beside its {}; try a larger case",
                       counted(counters.threads, "thread"),
                       time_text(std::max(counters.modelled_cost - launch_us, 0.0)),
                       time_text(launch_us));
  }
  if (!first.is_bare_bandwidth()) return "limited by " + first.text();
  const auto next = std::find_if(all.begin() + 1, all.end(), [&](const Bottleneck& each) {
    return !Wording(each, counters).is_only_in_the_way();
  });
  if (next != all.end() && next->us > close_behind * all[0].us &&
      counters.modelled_cost - launch_us > little_to_gain * all[0].us) {
    return fmt::format("limited by memory bandwidth ({}), then ({}) by {}", time_text(all[0].us),
                       time_text(next->us), Wording(*next, counters).text());
  }
  if (counters.bytes_needed == 0) return "limited by " + first.text();
  return fmt::format("limited by {}; {}little is left to gain", first.text(),
                     next == all.end()
                         ? ""
                         : fmt::format("the next limit, {}, takes {:.0f}% as long, so ",
                                       name_of(next->limit), 100 * next->us / all[0].us));
}

}  // namespace kstudy
