// Benchmarks launch a kernel many times on the same data. The emulator is deterministic, so such a
// launch has nothing new to show, and what the earlier one left in memory can be put there again.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "emulator/machine/device.hpp"

namespace kstudy::emulator {

class Repeats {
 public:
  explicit Repeats(Memory& memory) : memory_(memory) {}

  void note_work_on(Stream stream) { streams_.insert(stream); }
  // `execute` returns whether the launch completed, and so do these.
  using Execute = std::function<bool()>;
  bool run(const Launch& launch, const Execute& execute);
  bool run_or_recall(const Launch& launch, const Execute& execute);
  // How many launches of each kernel were not run.
  const std::map<std::string, std::uint64_t>& recalled() const { return recalled_; }

 private:
  struct Digest {
    std::size_t values = 0;
    std::size_t definedness = 0;
    bool operator==(const Digest&) const = default;
  };
  using State = std::map<std::uintptr_t, Digest>;  // of each region

  struct Earlier {
    double seconds = 0;
    int misses = 0;  // in a row
    std::optional<State> before{};
    std::map<std::uintptr_t, std::string> outputs{};  // the regions that it changed
  };

  bool is_worth_comparing(const Earlier& earlier) const;
  State state() const;
  void remember(Earlier& earlier, State before);

  Memory& memory_;
  std::set<Stream> streams_;
  std::map<std::pair<const Kernel*, std::string>, Earlier> earlier_;  // by shape and arguments
  std::size_t kept_bytes_ = 0;
  std::map<std::string, std::uint64_t> recalled_;
};

}  // namespace kstudy::emulator
