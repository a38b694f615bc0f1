// Holds each access against the earlier ones in shadow memory, and records it.
#pragma once

#include <set>
#include <unordered_map>

#include "emulator/checks/ordering.hpp"
#include "emulator/checks/shadow.hpp"

namespace kstudy::emulator {

// Numbers the lines of host code, so that a stamp can name one.
class HostPlaces {
 public:
  std::uint16_t number_of(const Place* place);
  const Place* operator[](std::uint16_t number) const { return places_[number]; }

 private:
  std::vector<const Place*> places_{nullptr};
  std::unordered_map<const Place*, std::uint16_t> numbers_;
};

// A buffer or a shared variable, as far as races go.
struct Watched {
  Shadow* shadow;
  std::size_t shadow_bytes;
  const std::string* name;
  std::size_t first_byte = 0;  // of a shared variable, in its block's storage
  bool is_shared = false;
};

// One memory instruction of one wave, or the part of it that goes to one buffer.
struct Request {
  Use use;
  Manner manner;
  std::uint16_t place;
  unsigned bytes;
  unsigned wave;
  Lanes lanes;
  const std::uint64_t* offsets;  // by lane
  // Of a write: the memory before it, and each lane's two words.
  const std::byte* memory = nullptr;
  std::array<const std::uint64_t*, 2> words{};
  bool has_false_values = false;  // since a sample has skipped some of the work behind them
  bool sees_result = false;       // of an update: the thread so learns of all updates before it
};

// Lives for one operation, or for one access by the host.
class Races {
 public:
  Races(Streams& streams, Findings& findings, const HostPlaces& host_places, unsigned wave_size)
      : streams_(streams), findings_(findings), host_places_(host_places), wave_size_(wave_size) {}

  // By a copy, a fill or host code.
  void check(const Watched& memory, std::size_t offset, std::size_t bytes, Use use,
             std::uint16_t host_place);
  // By a block of the kernel that began at `kernel_start`.
  void check(const Watched& memory, const Request& request, const BlockOrder& block,
             Epoch kernel_start);
  // An asynchronous copy has landed.
  void land(const Watched& memory, std::size_t offset, unsigned bytes, Stamp stamp);

  Signals signals;
  std::size_t new_tracks = 0;

 private:
  // One lane's access, or a piece of a copy that lies in one page.
  struct Access {
    const Watched& memory;
    std::size_t offset;
    std::size_t bytes;
    Use use;
    Stamp stamp;
  };
  // What a kernel's accesses need not be held against.
  struct Horizon;

  bool record_whole_wave(const Watched& memory, const Request& request, const Horizon& horizon,
                         Stamp first_stamp);
  template <Use use>
  Lanes record_quiet_lanes(const Watched& memory, const Request& request, Lanes lanes,
                           Horizon horizon, Stamp first_stamp);
  void check_lane(const Watched& memory, const Request& request, unsigned lane,
                  const Horizon& horizon, Stamp first_stamp);
  unsigned timeline_of(const Watched& memory) const;
  Track& own_track(const Access& access, unsigned timeline);
  void check_other_stream(const Access& access, const Track& track);
  void check_cell(const Access& access, const Request& request, const Horizon& horizon,
                  Track& track, std::size_t cell);
  bool replaces(Stamp first, Use use, unsigned thread, const Horizon& horizon) const;
  void record(const Access& access, const Request& request, const Horizon& horizon, Track& track,
              std::size_t cell) const;

  Thread thread_in(Stamp stamp) const;
  PastAccess past(Stamp stamp, Use use) const;
  std::uint64_t block_of(const Access& access, Stamp earlier, const BlockOrder& block) const;
  bool block_orders(const Access& access, Stamp earlier, Use use, const BlockOrder& block) const;
  bool has_observed(const Access& access, Stamp earlier, Use use, const BlockOrder& block,
                    const Track& track, std::size_t cell) const;
  bool signals_order(const Access& access, Stamp earlier, Use use, const BlockOrder& block,
                     bool needs_second_fence) const;
  std::string what_lacks(const Access& access, Stamp earlier, Use use,
                         const BlockOrder& block) const;
  Actor actor_of(Stamp stamp, unsigned timeline) const;
  std::string describe(const Access& access, const Actor& first, Use use,
                       const Actor& second) const;

  Streams& streams_;
  Findings& findings_;
  const HostPlaces& host_places_;
  unsigned wave_size_;
  // Block, thread and cell of those who wrote one value without order, and so may read it back.
  std::set<std::tuple<std::uint64_t, unsigned, const Shadow*, std::size_t>> equal_writers_;
};

}  // namespace kstudy::emulator
