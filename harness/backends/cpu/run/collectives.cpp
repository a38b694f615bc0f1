#include "harness/backends/cpu/run/collectives.hpp"

#include <fmt/core.h>

#include <cstring>
#include <span>
#include <utility>

#include "harness/backends/cpu/check/findings.hpp"
#include "harness/backends/cpu/check/ordering.hpp"
#include "harness/backends/cpu/count/counters.hpp"
#include "harness/backends/cpu/run/fibers.hpp"
#include "harness/backends/cpu/run/kernel.hpp"

namespace kstudy::emulator {
namespace {

// Of the threads that wait at a barrier, so that a whole block is released without a look at each.
struct Arrivals {
  const CodeSite* site = nullptr;  // the first one's
  unsigned at_site = 0;
  unsigned ayes = 0;
};

constinit Arrivals arrivals;
constinit unsigned ayes_at_last_barrier = 0;

// Code written for 32 lanes says "the whole wave" this way.
Lanes widened(std::uint64_t mask) { return mask == 0xffffffff ? ~Lanes{0} : mask; }

[[gnu::always_inline]] inline const CodeSite* arrive(GpuThread& thread, const Frame* frame) {
  *thread.trail.write++ = place_of(frame);
  return thread.call.site = &site_of(frame);
}

[[gnu::always_inline]] inline std::uint64_t wait_at(GpuThread& thread, const Frame* frame,
                                                    Wait wait) {
  arrive(thread, frame);
  suspend(thread, wait);
  return thread.call.answer;
}

// A lane whose source lies past its segment keeps its own value.
unsigned source_of(unsigned lane, ShuffleKind kind, unsigned operand, unsigned width) {
  const unsigned position = lane & (width - 1);
  switch (kind) {
    case ShuffleKind::index:
      return lane - position + (operand & (width - 1));
    case ShuffleKind::up:
      return operand <= position ? lane - operand : lane;
    case ShuffleKind::down:
      return operand < width - position ? lane + operand : lane;
    case ShuffleKind::butterfly:
      return (lane ^ operand) < lane - position + width ? lane ^ operand : lane;
  }
  return lane;
}

[[noreturn]] void refuse_width(const GpuThread& thread, const Frame* frame, int width) {
  report(FindingKind::inactive_lane, {actor(thread, site_of(frame))}, [&](const Names& who) {
    return fmt::format(
        "{} shuffles with width {}, which is not a power of two up to the wave's {} lanes", who[0],
        width, wave_size);
  });
  abandon_launch();
}

void exchange(const Wave& wave, Lanes together) {
  // The values themselves are not followed, so a lane hands on the suspicion with whatever it
  // sends.
  std::array<std::pair<GpuThread*, const GpuThread*>, 64> handed_on;
  std::array<std::pair<GpuThread*, unsigned>, 64> from_absent;
  std::size_t handed_on_count = 0;
  std::size_t from_absent_count = 0;
  for_each_lane(wave, together, [&](GpuThread& thread) {
    const Call& call = thread.call;
    if ((together & call.mask & lane_bit(call.source_lane)) == 0) {
      std::memset(call.result, 0, call.bytes);
      from_absent[from_absent_count++] = {&thread, call.source_lane};
      return;
    }
    const GpuThread& source = wave.lanes[call.source_lane];
    if (call.bytes == 4) {
      std::memcpy(call.result, source.call.value, 4);
    } else {
      std::memcpy(call.result, source.call.value, call.bytes);
    }
    if (source.absent_value.site != nullptr) handed_on[handed_on_count++] = {&thread, &source};
  });
  for (const auto& [thread, source] : std::span(handed_on.data(), handed_on_count)) {
    if (thread->absent_value.site == nullptr) thread->absent_value = source->absent_value;
  }
  for (const auto& [thread, lane] : std::span(from_absent.data(), from_absent_count)) {
    if (thread->absent_value.site != nullptr) continue;
    thread->absent_value = {thread->call.site, static_cast<std::uint16_t>(thread->number),
                            static_cast<std::uint16_t>(lane)};
  }
}

void tally(const Wave& wave, Lanes together) {
  Lanes ayes = 0;
  for_each_lane(wave, together, [&](const GpuThread& thread) {
    if (thread.call.predicate) ayes |= lane_bit(lane_of(thread.number));
  });
  for_each_lane(wave, together,
                [&](GpuThread& thread) { thread.call.answer = ayes & thread.call.mask; });
}

void report_divergence(const GpuThread& waiting, const GpuThread& other) {
  const Actor first = actor(waiting, *waiting.call.site);
  if (other.wait == Wait::barrier) {
    report(
        FindingKind::divergent_barrier, {first, actor(other, *other.call.site)},
        [](const Names& who) {
          return fmt::format(
              "{} waits at one barrier and {} at another; the whole block must reach the same one",
              who[0], who[1]);
        });
    return;
  }
  report(FindingKind::divergent_barrier, {first}, [&](const Names& who) {
    return fmt::format(
        "{} waits at a barrier that thread {} never reaches, because it has returned", who[0],
        index_text(other.index));
  });
}

}  // namespace

void complete_wave_call(const Wave& wave, Lanes together, Wait wait) {
  if (wait == Wait::shuffle) exchange(wave, together);
  if (wait == Wait::vote) tally(wave, together);
  for (Lanes rest = together; rest != 0;) {
    const Lanes first = rest & -rest;
    const Lanes group = rest & (wave.lanes[std::countr_zero(rest)].call.mask | first);
    order_wave(wave.number, group, wait == Wait::sync_wave);
    rest &= ~group;
  }
}

void begin_barriers() { arrivals = {}; }

void complete_barrier() {
  if (arrivals.at_site != block.thread_count) {
    const std::span threads(block.threads.data(), block.thread_count);
    const GpuThread& first = *std::ranges::find(threads, Wait::barrier, &GpuThread::wait);
    report_divergence(first, *std::ranges::find_if(threads, [&](const GpuThread& thread) {
                        return thread.wait != Wait::barrier || thread.call.site != first.call.site;
                      }));
  }
  ayes_at_last_barrier = std::exchange(arrivals, {}).ayes;
  order_block();
  if (counting) count_phase_end();
}

void report_absent_value(GpuThread& thread) {
  const AbsentValue absent = std::exchange(thread.absent_value, {});
  const GpuThread& reader = block.threads[absent.reader];
  const bool exists = absent.source_lane < block.waves[wave_of(reader.number)].lane_count;
  report(FindingKind::inactive_lane, {actor(reader, *absent.site)}, [&](const Names& who) {
    return fmt::format(
        "{} shuffles a value from lane {}, which {}", who[0], absent.source_lane,
        exists ? "does not take part: it has returned, is in another branch or is not in the mask"
               : fmt::format("a block of {} threads lacks in its last wave of {}",
                             block.thread_count, wave_size));
  });
}

int barrier(bool predicate) {
  GpuThread& thread = kernel_thread("__syncthreads");
  if (predicate && thread.absent_value.site != nullptr) report_absent_value(thread);
  const CodeSite* site = arrive(thread, KSTUDY_HOOK_FRAME);
  if (arrivals.site == nullptr) arrivals.site = site;
  arrivals.at_site += static_cast<unsigned>(site == arrivals.site);
  arrivals.ayes += static_cast<unsigned>(predicate);
  suspend(thread, Wait::barrier);
  return static_cast<int>(ayes_at_last_barrier);
}

void shuffle_bytes(const void* value, void* result, std::size_t bytes, ShuffleKind kind,
                   unsigned operand, int width, std::uint64_t mask) {
  GpuThread& thread = kernel_thread("a shuffle");
  if (width < 1 || width > wave_size || (width & (width - 1)) != 0) {
    refuse_width(thread, KSTUDY_HOOK_FRAME, width);
  }
  Call& call = thread.call;
  call.mask = widened(mask);
  call.value = value;
  call.result = result;
  call.bytes = bytes;
  call.source_lane = source_of(lane_of(thread.number), kind, operand, width);
  wait_at(thread, KSTUDY_HOOK_FRAME, Wait::shuffle);
}

std::uint64_t vote(std::uint64_t mask, bool predicate) {
  GpuThread& thread = kernel_thread("a vote");
  if (thread.absent_value.site != nullptr) report_absent_value(thread);
  thread.call.mask = widened(mask);
  thread.call.predicate = predicate;
  return wait_at(thread, KSTUDY_HOOK_FRAME, Wait::vote);
}

void sync_wave(std::uint64_t mask) {
  GpuThread& thread = kernel_thread("__syncwarp");
  thread.call.mask = widened(mask);
  wait_at(thread, KSTUDY_HOOK_FRAME, Wait::sync_wave);
}

unsigned lane_number() { return lane_of(kernel_thread("__lane_id").number); }

}  // namespace kstudy::emulator
