// The device that the model stands for: an H100 (80 GB HBM3). Times are in nanoseconds.
// benchmarks/model/device_figures.cu measures all but the fitted ones.
#pragma once

#include <algorithm>

namespace kstudy::emulator::figures {

inline constexpr double first_launch = 3008;  // between the timer's events, for an empty kernel
inline constexpr double further_launch = 1684;
inline constexpr double small_memset = 768;
inline constexpr double host_round_trip = 7959;  // from the device to a waiting host, and back
// A copy with a pitch takes the first of these for each row, and in a long one the second.
inline constexpr double early_row = 0.61;
inline constexpr double late_row = 0.12;
inline constexpr double early_rows = 16384;
inline constexpr double block_start = 79.5;  // from one to the next, on one compute unit

// From the start of an instruction to its result.
inline constexpr double arithmetic_latency = 2.3;
inline constexpr double shuffle_latency = 12.7;
inline constexpr double shared_latency = 17.2;
inline constexpr double l1_latency = 20.2;
inline constexpr double l2_latency = 151;
inline constexpr double memory_latency = 356;
inline constexpr double slowest_memory_latency =
    467;  // of several loads that are waited for together
inline constexpr double fence_latency = 341;
inline constexpr double barrier_latency = 6.4;
inline constexpr double barrier_latency_a_wave = 1;
inline constexpr double shared_swap_latency = 47;  // a float atomic there is a compare-and-swap

// How long each of these keeps a part of one compute unit busy.
inline constexpr double pass = 0.505;  // over the 32 banks of shared memory and the L1 cache
inline constexpr double lines_in_a_pass = 4;
inline constexpr double l1_bytes = 256 << 10;
inline constexpr double constant_read = 1;  // for each distinct address
inline constexpr double l2_line_read = 0.505;
inline constexpr double l2_sector_read = 0.266;
inline constexpr double l2_sector_write = 0.505;

// Shared by the whole device.
inline constexpr double units_that_fill_l2 = 66;
inline constexpr double l2_bytes = 25 << 20;  // of 50 MiB: each half keeps its own copy
inline constexpr double memory_bytes_per_ns = 3250;
inline constexpr double least_bytes_a_line = 88;  // what a lone sector costs the memory
inline constexpr double host_bytes_per_ns = 54.9;
// Atomics in one slice of the L2 cache take turns. Each KiB lies in two slices.
inline constexpr unsigned bytes_a_slice = 512;
inline constexpr double float_atomic = 1.75;  // from one to the next on the same sector
inline constexpr double integer_atomic = 0.73;
inline constexpr double atomic_sector = 0.58;

// Fitted; docs/model.md says to what.
inline constexpr double l2_partial_write = 0.68;    // more, for a line with partial sectors
inline constexpr double instruction = 0.12;         // of one wave, on one compute unit
inline constexpr double block_overhead = 300;       // of a block's life, before and after its code
inline constexpr unsigned words_in_flight = 16;     // of one thread's loads
inline constexpr double widening_instructions = 5;  // that a float's change to double counts as
inline constexpr double shared_swap = 1.5;     // keeps the banks busy, for each lane on one word
inline constexpr double after_a_kernel = 400;  // more than `further_launch`, for one that does work
inline constexpr double memory_ramp = 1600;  // until memory streams at its full rate, and to drain
inline constexpr double unwritten_bytes = 6e6;  // of stores, which a kernel leaves in the L2 cache
inline constexpr double l2_fill = 0.032;        // of a partly stored sector, from memory
inline constexpr double slices_at_once = 56;    // that atomics all over a buffer keep busy
inline constexpr double drift_a_burst = 0.45;   // between two blocks, in bursts of loads
inline constexpr double longest_drift = 8;  // since a block that is behind finds its lines cached
// The p of the p-norm that combines limits: with 1 they would add up, and with a large p only the
// greatest would count.
inline constexpr double norm_of_parts = 6;

// The chance of an event, by how many times a cache's size was asked for between two visits.
struct Chance {
  double none_up_to;
  double certain_from;

  double operator()(double sizes) const {
    return std::clamp((sizes - none_up_to) / (certain_from - none_up_to), 0.0, 1.0);
  }
};
inline constexpr Chance l1_line_is_lost{0.75, 1.25};
inline constexpr Chance load_is_lost{0.15, 2.5};
inline constexpr Chance swept_store_is_lost{0.4, 0.8};
inline constexpr Chance late_store_is_lost{2.2, 3};
inline constexpr Chance store_is_filled{0, 0.3};

}  // namespace kstudy::emulator::figures
