#include "harness/check/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "harness/arrays/element_types.hpp"
#include "harness/arrays/elements.hpp"
#include "harness/check/tolerance.hpp"

namespace kstudy {
namespace {

struct Misses {
  std::size_t count = 0;
  std::size_t first = 0;

  // In order of position.
  void add(const Misses& later) {
    if (count == 0) first = later.first;
    count += later.count;
  }
};

struct Tally {
  Misses wrong;
  Misses unwritten;
  MeasuredError error;
};

std::span<const std::byte> bytes_at(const Array& array, std::size_t begin, std::size_t end) {
  return array.bytes().subspan(begin * array.dtype().size, (end - begin) * array.dtype().size);
}

bool same_bits(const Array& a, const Array& b, std::size_t begin, std::size_t end) {
  const std::span<const std::byte> bytes = bytes_at(a, begin, end);
  return std::memcmp(bytes.data(), bytes_at(b, begin, end).data(), bytes.size()) == 0;
}

// The array whose very bits the output must have, or null.
const Array* exact_values(const Expected& expected, const Dtype& output) {
  if (const auto* exact = std::get_if<ExactBits>(&expected)) return &exact->values;
  const auto* close = std::get_if<Close>(&expected);
  const bool exact = close != nullptr && is_integer(output) && &close->values.dtype() == &output;
  return exact ? &close->values : nullptr;
}

Tally compare_piece(const Array& actual, const Expected& expected, std::optional<std::byte> poison,
                    std::size_t begin, std::size_t end) {
  Tally tally;
  const auto miss = [&](std::size_t i) {
    const auto is_poison = [&](std::byte byte) { return byte == poison; };
    (std::ranges::all_of(bytes_at(actual, i, i + 1), is_poison) ? tally.unwritten : tally.wrong)
        .add({1, i});
  };
  const auto hold = [&](std::size_t i, Number wanted, double bound) {
    const Number value = number_at(actual, i);
    if (!is_within(value, wanted, bound)) miss(i);
    const double error = std::abs(value - wanted);
    if (std::isfinite(error)) tally.error = nearer_its_bound(tally.error, {error, bound});
  };
  if (const Array* exact = exact_values(expected, actual.dtype())) {
    if (same_bits(actual, *exact, begin, end)) return tally;
    for (std::size_t i = begin; i < end; ++i) {
      if (!same_bits(actual, *exact, i, i + 1)) miss(i);
    }
  } else if (const auto* within = std::get_if<WithinBounds>(&expected)) {
    for (std::size_t i = begin; i < end; ++i) hold(i, within->values[i], within->bounds[i]);
  } else {
    const auto& close = std::get<Close>(expected);
    const Tolerance tolerance(close, actual.dtype());
    for (std::size_t i = begin; i < end; ++i) {
      const Number wanted = number_at(close.values, i);
      hold(i, wanted, tolerance.bound(wanted));
    }
  }
  return tally;
}

std::string expected_text(const Expected& expected, std::size_t index) {
  if (const auto* exact = std::get_if<ExactBits>(&expected)) {
    return element_text(exact->values, index);
  }
  if (const auto* close = std::get_if<Close>(&expected)) return element_text(close->values, index);
  const auto& within = std::get<WithinBounds>(expected);
  const double bound = within.bounds[index];
  return fmt::format("{}{}", within.values[index],
                     bound > 0 ? fmt::format(" ± {:.3g}", bound) : "");
}

std::string tolerance_advice(const Expected& expected, const Array& actual) {
  const auto* close = std::get_if<Close>(&expected);
  if (close == nullptr || is_integer(actual.dtype())) return "";
  const Tolerance tolerance(*close, actual.dtype());
  return fmt::format(" with {}; {}", tolerance.text(), tolerance.advice(actual, close->values));
}

bool covers(const Expected& expected, const Array& actual) {
  if (const auto* exact = std::get_if<ExactBits>(&expected)) {
    return exact->values.size() == actual.size() && &exact->values.dtype() == &actual.dtype();
  }
  if (const auto* close = std::get_if<Close>(&expected))
    return close->values.size() == actual.size();
  const auto& within = std::get<WithinBounds>(expected);
  return within.values.size() == actual.size() && within.bounds.size() == actual.size() &&
         actual.dtype().kind != 'c';
}

}  // namespace

MeasuredError nearer_its_bound(const MeasuredError& a, const MeasuredError& b) {
  return a.absolute == 0 || b.absolute * a.bound > a.absolute * b.bound ? b : a;
}

Judgement judge(const std::string& name, const Array& actual, const Expected& expected,
                std::optional<std::byte> poison) {
  if (!covers(expected, actual)) {
    throw std::logic_error("the study's reference does not have the type and size of " + name);
  }
  std::vector<Tally> pieces((actual.size() + piece_size - 1) / piece_size);
  for_each_piece(actual.size(), [&](std::size_t begin, std::size_t end) {
    pieces[begin / piece_size] = compare_piece(actual, expected, poison, begin, end);
  });
  Tally tally;
  for (const Tally& piece : pieces) {
    tally.wrong.add(piece.wrong);
    tally.unwritten.add(piece.unwritten);
    tally.error = nearer_its_bound(tally.error, piece.error);
  }
  // One wrong byte in 256 equals the poison by chance.
  if (actual.dtype().size <= 2 && tally.unwritten.count * 16 < tally.wrong.count) {
    if (tally.unwritten.count > 0) {
      tally.wrong.first = std::min(tally.wrong.first, tally.unwritten.first);
    }
    tally.wrong.count += tally.unwritten.count;
    tally.unwritten = {};
  }

  Judgement judgement;
  const auto report = [&](FindingKind kind, const Misses& misses, std::string_view state) {
    if (misses.count == 0) return;
    judgement.findings.push_back(
        {kind,
         fmt::format("{}{}: expected {}, got {}; {} of {} elements {}", name,
                     coordinate_text(actual.shape(), misses.first),
                     expected_text(expected, misses.first), element_text(actual, misses.first),
                     misses.count, actual.size(), state)});
  };
  report(FindingKind::wrong_result, tally.wrong,
         "wrong" + (tally.wrong.count > 0 ? tolerance_advice(expected, actual) : ""));
  report(FindingKind::unwritten_output, tally.unwritten,
         "still hold the poison that was there before the launch");
  if (exact_values(expected, actual.dtype()) == nullptr) judgement.error = tally.error;
  if (actual.size() == 1) judgement.value = element_text(actual, 0);
  return judgement;
}

}  // namespace kstudy
