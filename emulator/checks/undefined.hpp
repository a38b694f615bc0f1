// Undefined values are followed bit by bit, each with its origin, and reported where they matter.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "emulator/checks/findings.hpp"
#include "emulator/checks/zeroed.hpp"

namespace kstudy::emulator {

using OriginId = std::uint16_t;
inline constexpr OriginId never_written = 0;

class Origins {
 public:
  // `does` completes "MAKER ...": "reads `sum` before anything sets it". A place has one origin for
  // each `cause`, which names the first thread that met it in the latest operation.
  OriginId make(FindingKind kind, const Actor& maker, int cause, const Findings::Message& does);
  // The same value, once `storer` has put it in global memory.
  OriginId stored(OriginId origin, const Actor& storer);
  void begin_operation() { ++operation_; }

  // `use` completes "USER ...": "uses it in an address".
  void report_use(Findings& findings, OriginId origin, const Actor& user, const char* use) const;
  // The value lies in `where`, which the host receives or judges.
  void report_result(Findings& findings, OriginId origin, const Findings::Message& where) const;

 private:
  struct Origin {
    FindingKind kind = FindingKind::uninitialized_read;
    Actor maker{};
    std::string does{};
    std::optional<Actor> storer{};
    std::uint64_t operation = 0;
  };
  OriginId number_for(const Place* place, int cause);

  std::vector<Origin> origins_{1};
  std::map<std::pair<const Place*, int>, OriginId> numbers_;
  std::uint64_t operation_ = 1;
};

// Which bits of a piece of memory are defined, and where the others came from.
class Definedness {
 public:
  // A kernel has stored undefined bits here, and nothing has read any part of the memory since.
  bool has_unread_store = false;

  bool is_tracked() const { return defined_ != nullptr; }  // otherwise all are defined
  void track(std::size_t bytes, bool defined);
  void undefine_all();

  // A byte of bits for each byte of memory.
  std::uint8_t* defined_bits() const { return defined_.get(); }
  void define(std::size_t offset, std::size_t bytes);
  std::optional<std::size_t> first_undefined(std::size_t offset, std::size_t bytes) const;

  OriginId origin(std::size_t offset) const { return origins_ ? origins_[offset] : never_written; }
  void set_origin(std::size_t offset, std::size_t bytes, OriginId origin);

 private:
  std::size_t bytes_ = 0;
  Zeroed<std::uint8_t> defined_;
  Zeroed<OriginId> origins_;
};

}  // namespace kstudy::emulator
