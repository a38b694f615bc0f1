#include "emulator/checks/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/source_text.hpp"

namespace kstudy::emulator {
namespace {

std::string file_and_line(const Frame& frame) {
  return fmt::format("{}:{}", frame.file.substr(frame.file.rfind('/') + 1), frame.line);
}

SourceLine source_of(const Frame& frame) {
  return {frame.file, frame.line, line_text(frame.file, frame.line)};
}

Site site_of(const Actor& actor) {
  Site site;
  if (actor.place != nullptr && !actor.place->empty()) {
    site.source = source_of(actor.place->front());
    site.column = actor.place->front().column;
    std::transform(actor.place->begin() + 1, actor.place->end(), std::back_inserter(site.callers),
                   source_of);
  }
  if (actor.host_work == nullptr) {
    site.block.assign(actor.block.begin(), actor.block.end());
    site.thread.assign(actor.thread.begin(), actor.thread.end());
  }
  return site;
}

bool is_in_users_kernel(const Actor& actor) {
  return actor.host_work == nullptr && actor.place != nullptr && !actor.place->empty() &&
         !actor.place->front().in_library;
}

bool same_lines(const Finding& a, const Finding& b) {
  return std::ranges::is_permutation(a.sites, b.sites, [](const Site& x, const Site& y) {
    return x.source.line == y.source.line && x.source.file == y.source.file;
  });
}

}  // namespace

Index3 index_of(std::uint64_t number, const Index3& sides) {
  return {static_cast<unsigned>(number % sides[0]),
          static_cast<unsigned>(number / sides[0] % sides[1]),
          static_cast<unsigned>(number / sides[0] / sides[1])};
}

std::string index_text(const Index3& index) {
  return fmt::format("({},{},{})", index[0], index[1], index[2]);
}

std::string place_text(const Place& place) {
  if (place.empty()) return "an unknown line";
  std::string text = file_and_line(place.front());
  for (std::size_t i = 1; i < place.size(); ++i) {
    text += i == 1 ? fmt::format(" (in {}, called from ", place.front().function) : ", from ";
    text += place[i].file == place[i - 1].file ? fmt::format("line {}", place[i].line)
                                               : file_and_line(place[i]);
  }
  return place.size() > 1 ? text + ")" : text;
}

std::string name_of(const Actor& actor) {
  const std::string name =
      actor.host_work != nullptr
          ? actor.host_work
          : fmt::format("thread {} of block {}", index_text(actor.thread), index_text(actor.block));
  const bool placed = actor.place != nullptr && !actor.place->empty();
  return placed ? name + " at " + place_text(*actor.place) : name;
}

void Findings::report(FindingKind kind, Actors actors, const Message& message) {
  add(kind, false, actors, message);
}

void Findings::warn(FindingKind kind, Actors actors, const Message& message) {
  add(kind, true, actors, message);
}

bool Findings::repeats(FindingKind kind, const Place* first, const Place* last) {
  return count_again(key_of(kind, false, first, last));
}

Findings::Key Findings::key_of(FindingKind kind, bool is_warning, const Place* a, const Place* b) {
  return {kind, is_warning, std::min(a, b, std::less<>()), std::max(a, b, std::less<>())};
}

bool Findings::count_again(const Key& key) {
  const auto seen = seen_.find(key);
  if (seen == seen_.end()) return false;
  if (const std::optional<std::size_t> number = seen->second) ++found_[*number].count;
  return true;
}

void Findings::add(FindingKind kind, bool is_warning, Actors actors, const Message& message) {
  const Place* first = actors.begin()->place;
  const Key key = key_of(kind, is_warning, first, (actors.end() - 1)->place);
  if (count_again(key)) return;
  if (kind == FindingKind::uninitialized_read && racing_.contains(first)) return;

  Finding finding{kind};
  for (const Actor& actor : actors) {
    if (kind == FindingKind::race && !is_warning) racing_.insert(actor.place);
    finding.sites.push_back(site_of(actor));
  }
  const bool needs_launcher =
      launcher != nullptr && !launcher->empty() && std::ranges::none_of(actors, is_in_users_kernel);
  if (needs_launcher) finding.sites.push_back(site_of({launcher}));
  const auto twin = std::ranges::find_if(found_, [&](const Found& other) {
    return other.finding.kind == kind && other.is_warning == is_warning &&
           same_lines(other.finding, finding);
  });
  seen_[key] = twin - found_.begin();
  if (twin != found_.end()) {
    ++twin->count;
    return;
  }
  finding.message = message();
  if (needs_launcher) finding.message += "; the kernel was launched from " + place_text(*launcher);
  found_.push_back({std::move(finding), is_warning});
  first_places_.push_back(first);
}

void Findings::end_operation() {
  for (std::size_t i = found_.size(); i-- > settled_;) {
    if (found_[i].finding.kind != FindingKind::uninitialized_read ||
        !racing_.contains(first_places_[i])) {
      continue;
    }
    found_.erase(found_.begin() + i);
    first_places_.erase(first_places_.begin() + i);
    for (auto& [key, number] : seen_) {
      if (number == i) number.reset();
      if (number && *number > i) --*number;
    }
  }
  settled_ = found_.size();
  launcher = nullptr;
}

}  // namespace kstudy::emulator
