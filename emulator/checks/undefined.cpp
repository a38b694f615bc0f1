#include "emulator/checks/undefined.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace kstudy::emulator {

OriginId Origins::number_for(const Place* place, int cause) {
  const auto [entry, added] = numbers_.try_emplace({place, cause});
  if (added) {
    // Past the last number, origins share it: the value is still reported.
    if (origins_.size() <= std::numeric_limits<OriginId>::max()) origins_.emplace_back();
    entry->second = origins_.size() - 1;
  }
  return entry->second;
}

OriginId Origins::make(FindingKind kind, const Actor& maker, int cause,
                       const Findings::Message& does) {
  const OriginId number = number_for(maker.place, cause);
  if (origins_[number].operation != operation_) {
    origins_[number] = {kind, maker, does(), std::nullopt, operation_};
  }
  return number;
}

OriginId Origins::stored(OriginId origin, const Actor& storer) {
  if (origins_[origin].storer) return origin;
  const OriginId number = number_for(storer.place, -1 - origin);
  if (origins_[number].operation != operation_) {
    origins_[number] = origins_[origin];
    origins_[number].storer = storer;
    origins_[number].operation = operation_;
  }
  return number;
}

void Origins::report_use(Findings& findings, OriginId number, const Actor& user,
                         const char* use) const {
  const Origin& origin = origins_[number];
  findings.report(origin.kind, {origin.maker, user}, [&] {
    return fmt::format("{} {}, and {} {}", name_of(origin.maker), origin.does, name_of(user), use);
  });
}

void Origins::report_result(Findings& findings, OriginId number,
                            const Findings::Message& where) const {
  const Origin& origin = origins_[number];
  const std::string made = name_of(origin.maker) + " " + origin.does;
  if (!origin.storer || origin.storer->place == origin.maker.place) {
    return findings.report(origin.kind, {origin.maker},
                           [&] { return fmt::format("{}, and that reaches {}", made, where()); });
  }
  findings.report(origin.kind, {origin.maker, *origin.storer}, [&] {
    return fmt::format("{}, and {} stores a value that depends on it, which reaches {}", made,
                       name_of(*origin.storer), where());
  });
}

void Definedness::track(std::size_t bytes, bool defined) {
  bytes_ = bytes;
  defined_ = make_zeroed<std::uint8_t>(bytes);
  origins_.reset();
  if (defined) define(0, bytes);
}

void Definedness::undefine_all() {
  std::fill_n(defined_.get(), bytes_, 0);
  origins_.reset();
}

void Definedness::define(std::size_t offset, std::size_t bytes) {
  if (is_tracked()) std::fill_n(defined_.get() + offset, bytes, 0xff);
}

std::optional<std::size_t> Definedness::first_undefined(std::size_t offset,
                                                        std::size_t bytes) const {
  if (!is_tracked()) return std::nullopt;
  const std::uint8_t* end = defined_bits() + offset + bytes;
  const std::uint8_t* found =
      std::find_if(end - bytes, end, [](auto bits) { return bits != 0xff; });
  return found == end ? std::nullopt : std::optional<std::size_t>(found - defined_bits());
}

void Definedness::set_origin(std::size_t offset, std::size_t bytes, OriginId origin) {
  if (!origins_) origins_ = make_zeroed<OriginId>(bytes_);
  std::fill_n(origins_.get() + offset, bytes, origin);
}

}  // namespace kstudy::emulator
