// Adds up the kernels and copies of a run: their counts by source line, and what limits them.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "emulator/counters/kernel_tally.hpp"

namespace kstudy::emulator {

class Tally {
 public:
  Engines engines;

  KernelTally& begin_kernel(const Kernel& kernel, const Occupancy& occupancy);
  BufferTraffic& buffer(const std::byte* start, std::size_t bytes, const std::string& name);
  // Whether much depends on blocks that the running kernel's sample has left out.
  bool needs_survey() { return competition().bytes > figures::l2_bytes; }
  Work end_kernel();
  Work count_copy(Engine engine, std::uint64_t bytes, std::uint64_t rows);
  Work count_fill(std::uint64_t bytes);

  // Of the work since the last call. `finish_time` is when the engines end it, from its start.
  Counters take(double finish_time, unsigned host_waits = 0);

 private:
  // All the time that went to something, and the greatest single share of it.
  struct Account {
    double total = 0;
    double greatest = 0;
    Bottleneck example{};
  };
  struct Buffer {
    BufferTraffic traffic{};
    Account account{};
  };

  static void add(Account& account, double time, const std::function<Bottleneck()>& describe);
  Account& account_of(Limit limit) { return accounts_[static_cast<std::size_t>(limit)]; }
  static Bottleneck describe(const KernelTally& running, Limit limit,
                             const BufferTraffic* buffer = nullptr);
  Competition competition();
  Work add_transfer(Engine engine, double start_time, double time);
  void blame_a_buffer();

  Counters counters_{};
  std::map<std::pair<std::string, int>, Counts> by_line_;
  std::array<Account, limit_names.size()> accounts_{};
  std::map<const std::byte*, Buffer> buffers_;
  std::optional<KernelTally> kernel_;
};

}  // namespace kstudy::emulator
