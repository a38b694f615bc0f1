// The axis_reduction study's rule for "right". It shares no code with the kernels.
#pragma once

#include <array>

#include "../reduction/reference.hpp"

namespace kstudy::axis_reference {

// The offsets of all places along some axes, in row-major order.
class Places {
 public:
  Places(const Shape& shape, const std::vector<std::int64_t>& reduced_axes, bool reduced) {
    std::size_t stride = 1;
    for (std::int64_t axis = std::ssize(shape) - 1; axis >= 0; stride *= shape[axis--]) {
      if (std::ranges::count(reduced_axes, axis) != (reduced ? 1 : 0)) continue;
      axes_.push_back({shape[axis], stride, 0});
      count_ *= shape[axis];
    }
  }

  std::size_t count() const { return count_; }
  std::size_t offset() const { return offset_; }

  void go_to(std::size_t place) {
    offset_ = 0;
    for (Axis& axis : axes_) {
      axis.at = place % axis.side;
      offset_ += axis.at * axis.stride;
      place /= axis.side;
    }
  }

  // After the last place comes the first.
  void advance() {
    for (Axis& axis : axes_) {
      offset_ += axis.stride;
      if (++axis.at < axis.side) return;
      offset_ -= axis.side * axis.stride;
      axis.at = 0;
    }
  }

 private:
  struct Axis {
    std::size_t side, stride, at;
  };
  std::vector<Axis> axes_;
  std::size_t count_ = 1;
  std::size_t offset_ = 0;
};

// Calls `finish(output, state)` with a copy of `start` to which `add(state, offset, term's number)`
// has added each term. Neighbouring outputs go together, since their terms may be neighbours too.
template <class State, class Add, class Finish>
void for_each_output(const Case& c, State start, Add add, Finish finish) {
  const std::vector<std::int64_t> axes = parse_integers("axes", c.params.at("axes"));
  const Places all_kept(c.shape, axes, false);
  const Places all_reduced(c.shape, axes, true);
  const std::size_t work = std::max<std::size_t>(all_reduced.count(), 1);
  for_each_piece(all_kept.count() * work, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t together = 8;
    const std::size_t last = (end + work - 1) / work;
    Places kept = all_kept;
    Places reduced = all_reduced;
    std::size_t output = (begin + work - 1) / work;
    if (output < last) kept.go_to(output);
    for (; output < last; output += together) {
      const std::size_t count = std::min(together, last - output);
      std::array<std::size_t, together> firsts{};
      std::array<State, together> states;
      states.fill(start);
      for (std::size_t i = 0; i < count; ++i, kept.advance()) firsts[i] = kept.offset();
      for (std::size_t term = 0; term < reduced.count(); ++term, reduced.advance()) {
        for (std::size_t i = 0; i < count; ++i) add(states[i], firsts[i] + reduced.offset(), term);
      }
      for (std::size_t i = 0; i < count; ++i) finish(output + i, states[i]);
    }
  });
}

inline WithinBounds zeros(const Operand& out) {
  const std::vector<double> values(element_count(out.shape));
  return {values, values};
}

template <class Read>
Expected integer_sums(const Case& c, const Operand& out, Read read) {
  Array sums(out.dtype, out.shape);
  for_each_output(
      c, std::uint64_t{0},
      [&](std::uint64_t& sum, std::size_t at, std::size_t) { sum += read(at); },
      [&](std::size_t output, std::uint64_t sum) { sums.as<std::uint64_t>()[output] = sum; });
  return ExactBits{std::move(sums)};
}

// With the bound of the reduction study. `Sum` is the type that variants add in.
template <class Sum, class Wide, class Read>
Expected float_sums(const Case& c, const Operand& out, Read read) {
  struct Totals {
    Wide sum = 0;
    Wide magnitude = 0;
  };
  WithinBounds expected = zeros(out);
  const std::size_t terms =
      element_count(c.shape) / std::max<std::size_t>(expected.values.size(), 1);
  const Wide unit = std::numeric_limits<Sum>::epsilon() / 2;
  const Wide factor = c.values == "exact" ? 0 : reduction_reference::sum_error_factor(terms) * unit;
  for_each_output(
      c, Totals{},
      [&](Totals& totals, std::size_t at, std::size_t) {
        totals.sum += read(at);
        totals.magnitude += std::abs(read(at));
      },
      [&](std::size_t output, const Totals& totals) {
        const auto rounded = static_cast<Sum>(totals.sum);
        const bool finite = std::isfinite(rounded);
        expected.values[output] = finite ? static_cast<double>(totals.sum) : rounded;
        expected.bounds[output] = finite ? static_cast<double>(factor * totals.magnitude) : 0;
      });
  return expected;
}

// Floats are compared as numbers: any NaN will do, and either zero where both are present.
template <class Read>
Expected extremes(const Case& c, const Operand& out, Read read) {
  using Number = decltype(read(0));
  struct Best {
    Number value{};
    std::int64_t term = 0;
  };
  const bool least = c.op.ends_with("min");
  const auto search = [&](auto finish) {
    const auto add = [&](Best& best, std::size_t at, std::int64_t term) {
      const Number value = read(at);
      const bool first_nan = std::isnan(value) && !std::isnan(best.value);
      if (term == 0 || first_nan || (least ? value < best.value : value > best.value)) {
        best = {value, term};
      }
    };
    for_each_output(c, Best{}, add, finish);
  };

  if (c.op.starts_with("arg")) {
    Array terms(out.dtype, out.shape);
    search([&](std::size_t output, Best best) { terms.as<std::int64_t>()[output] = best.term; });
    return ExactBits{std::move(terms)};
  }
  if constexpr (std::is_integral_v<Number>) {
    Array values(out.dtype, out.shape);
    search([&](std::size_t output, Best best) { values.as<Number>()[output] = best.value; });
    return ExactBits{std::move(values)};
  } else {
    WithinBounds expected = zeros(out);
    search([&](std::size_t output, Best best) { expected.values[output] = best.value; });
    return expected;
  }
}

inline Expected reference(const Case& c, const Array& in, const Operand& out) {
  const auto reader = [](auto values) { return [=](std::size_t at) { return values[at]; }; };
  const auto of_integers = [&](auto read) {
    return c.op == "sum" ? integer_sums(c, out, read) : extremes(c, out, read);
  };
  const auto of_floats = [&](auto read) {
    using Sum = decltype(read(0));
    using Wide = std::conditional_t<std::is_same_v<Sum, float>, double, long double>;
    return c.op == "sum" ? float_sums<Sum, Wide>(c, out, read) : extremes(c, out, read);
  };
  if (c.dtype == "i32") return of_integers(reader(in.as<std::int32_t>()));
  if (c.dtype == "i64") return of_integers(reader(in.as<std::int64_t>()));
  if (c.dtype == "f32") return of_floats(reader(in.as<float>()));
  if (c.dtype == "f64") return of_floats(reader(in.as<double>()));
  const std::vector<float>& numbers = reduction_reference::values_by_bits(c.dtype);
  const std::span<const std::uint16_t> bits = in.as<std::uint16_t>();
  return of_floats([&](std::size_t at) { return numbers[bits[at]]; });
}

}  // namespace kstudy::axis_reference
