// Collects findings and warnings, each once for its lines.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/finding.hpp"
#include "emulator/code/place.hpp"

namespace kstudy::emulator {

using Index3 = std::array<unsigned, 3>;

Index3 index_of(std::uint64_t number, const Index3& sides);
std::string index_text(const Index3& index);

// Who made an access or a call. Places must outlive the device.
struct Actor {
  const Place* place = nullptr;
  const char* host_work = "host code";  // null for a thread of a kernel
  Index3 block{};
  Index3 thread{};
};

// "mine.hip:14 (in fold, called from line 30)"
std::string place_text(const Place& place);
// "thread (1,0,0) of block (0,0,0) at mine.hip:14"
std::string name_of(const Actor& actor);

struct Found {
  Finding finding;
  bool is_warning = false;
  std::uint64_t count = 1;
};

class Findings {
 public:
  using Actors = std::initializer_list<Actor>;
  using Message = std::function<std::string()>;

  // A faulty kernel repeats its fault in most threads, so `message` is called only for news.
  void report(FindingKind kind, Actors actors, const Message& message);
  void warn(FindingKind kind, Actors actors, const Message& message);
  // Counts one more of a finding at these places, if there is one.
  bool repeats(FindingKind kind, const Place* first, const Place* last);

  // In the order found. Between operations entries are only added.
  const std::deque<Found>& all() const { return found_; }
  // An undefined read that only came too early is a race, which may show later in the operation.
  void end_operation();

  // Of the running kernel. It is named where a finding has only a library's lines.
  const Place* launcher = nullptr;

 private:
  using Key = std::tuple<FindingKind, bool, const Place*, const Place*>;
  static Key key_of(FindingKind kind, bool is_warning, const Place* a, const Place* b);
  bool count_again(const Key& key);
  void add(FindingKind kind, bool is_warning, Actors actors, const Message& message);

  std::deque<Found> found_;
  std::map<Key, std::optional<std::size_t>> seen_;  // no number once it is withdrawn
  std::set<const Place*> racing_;
  std::vector<const Place*> first_places_;  // of `found_`
  std::size_t settled_ = 0;
};

}  // namespace kstudy::emulator
