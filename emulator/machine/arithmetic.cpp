#include "emulator/machine/arithmetic.hpp"

#include <functional>

#include "emulator/code/math_functions.hpp"
#include "emulator/machine/rounding.hpp"
#include "emulator/machine/undefined_bits.hpp"
#include "emulator/machine/wave.hpp"

// A copy for each width of vector unit, of which the loader picks one.
#define KSTUDY_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#define KSTUDY_INLINE __attribute__((always_inline))

namespace kstudy::emulator {
namespace {

using Word = std::uint64_t;
using Signed = std::int64_t;

// Loops have this fixed length, and a wave of 64 runs them twice.
constexpr unsigned chunk = 32;

struct Operands {
  Word* __restrict result;
  const Word* __restrict a;
  const Word* __restrict b;
  const Word* __restrict c;
  const Word* __restrict enabled;
  Word width;  // the result's bits
  Lanes lanes;

  // Computes for every lane, and keeps the active ones' results.
  KSTUDY_INLINE void all(auto compute) const {
    if (lanes == low_bits(chunk)) {
#pragma GCC ivdep
#pragma GCC unroll 8
      for (unsigned i = 0; i < chunk; ++i) result[i] = Word(compute(a[i], b[i], c[i])) & width;
      return;
    }
#pragma GCC ivdep
    for (unsigned i = 0; i < chunk; ++i) {
      result[i] ^= (result[i] ^ (Word(compute(a[i], b[i], c[i])) & width)) & enabled[i];
    }
  }
  // For what the vector unit cannot do.
  KSTUDY_INLINE void each(auto compute) const {
    for (const unsigned i : EachLane(lanes)) result[i] = Word(compute(a[i], b[i], c[i])) & width;
  }
  KSTUDY_INLINE Word bits_in_a_or_b() const {
    Word bits = 0;
    for (unsigned i = 0; i < chunk; ++i) bits |= (a[i] | b[i]) & enabled[i];
    return bits;
  }
};

#define KSTUDY_LANE(...)                                                         \
  [=]([[maybe_unused]] Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c) \
      KSTUDY_INLINE { return __VA_ARGS__; }

template <class F>
KSTUDY_INLINE inline F as(Word word) {
  if constexpr (sizeof(F) == 4) {
    return __builtin_bit_cast(F, static_cast<std::uint32_t>(word));
  } else {
    return __builtin_bit_cast(F, word);
  }
}

KSTUDY_INLINE inline Word bits_of(double x) { return __builtin_bit_cast(Word, x); }
// An NVIDIA GPU's f32 arithmetic has this one NaN.
KSTUDY_INLINE inline Word bits_of(float x) {
  return __builtin_isnan(x) ? 0x7fffffff : __builtin_bit_cast(std::uint32_t, x);
}

// NaN loses, and -0 is below +0.
template <class F>
KSTUDY_INLINE inline Word extreme(Word a, Word b, bool least) {
  const F x = as<F>(a);
  const F y = as<F>(b);
  const Word of_equals = least ? a | b : a & b;
  return x == y ? of_equals : __builtin_isnan(x) || (least ? y < x : y > x) ? b : a;
}

// A GPU saturates where C++ leaves the conversion undefined.
template <class Integer>
Word saturate(double x, unsigned bits) {
  const Word largest = low_bits(std::is_signed_v<Integer> ? bits - 1 : bits);
  if (std::isnan(x)) return 0;
  if (x >= static_cast<double>(largest)) return largest;
  if (std::is_unsigned_v<Integer> && x <= 0) return 0;
  return x < -static_cast<double>(largest) ? ~largest : Word(static_cast<Integer>(x));
}

Word reverse_bits(Word x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
  return __builtin_bswap64(x);
}

MemorySpace space_of(Word address, Memory& memory) {
  if (window_of(address) == shared_window) return MemorySpace::shared;
  if (window_of(address) == local_window) return MemorySpace::local;
  const Region* region = memory.near(address);
  const bool is_constant = region != nullptr && region->space == Space::constant;
  return is_constant ? MemorySpace::constant : MemorySpace::global;
}

// Nothing traps: a division by zero gives all ones.
KSTUDY_INLINE inline void divide(const Operands& x, Opcode opcode, unsigned unused) {
  const bool remainder = opcode == Opcode::remainder || opcode == Opcode::remainder_signed;
  const bool is_signed = opcode == Opcode::divide_signed || opcode == Opcode::remainder_signed;
  if (x.bits_in_a_or_b() >> std::min(31U, 63 - unused) == 0) {
    // Doubles divide such small numbers exactly, and many at a time.
    const auto quotient = [](Word a, Word b) KSTUDY_INLINE {
      return static_cast<int>(static_cast<double>(static_cast<int>(a)) /
                              static_cast<int>(b | (b == 0)));
    };
    if (remainder)
      return x.all(KSTUDY_LANE(
          b == 0 ? ~Word{0} : Word(unsigned(a) - unsigned(quotient(a, b)) * unsigned(b))));
    return x.all(KSTUDY_LANE(b == 0 ? ~Word{0} : Word(quotient(a, b))));
  }
  x.each([=](Word a, Word b, Word) -> Word {
    if (b == 0) return ~Word{0};
    if (!is_signed) return remainder ? a % b : a / b;
    const Signed top = Signed(a << unused) >> unused;
    const Signed bottom = Signed(b << unused) >> unused;
    if (bottom == -1) return remainder ? 0 : -a;
    return remainder ? top % bottom : top / bottom;
  });
}

KSTUDY_INLINE inline void compute_integers(const Operands& x, const Instruction& instruction) {
  const Word unused = 64 - instruction.detail;
  const auto wide = [=](Word value) KSTUDY_INLINE { return Signed(value << unused) >> unused; };
  // clang-format off
  switch (instruction.opcode) {
    case Opcode::copy: return x.all(KSTUDY_LANE(a));
    case Opcode::sign_extend: return x.all(KSTUDY_LANE(wide(a)));
    case Opcode::add: return x.all(KSTUDY_LANE(a + b));
    case Opcode::subtract: return x.all(KSTUDY_LANE(a - b));
    case Opcode::multiply: return x.all(KSTUDY_LANE(a * b));
    case Opcode::multiply_high: return x.each(KSTUDY_LANE(__uint128_t{a} * b >> 64));
    case Opcode::bit_and: return x.all(KSTUDY_LANE(a & b));
    case Opcode::bit_or: return x.all(KSTUDY_LANE(a | b));
    case Opcode::bit_xor: return x.all(KSTUDY_LANE(a ^ b));
    case Opcode::shift_left: return x.all(KSTUDY_LANE((a << (b & 63)) & -Word{b < 64}));
    case Opcode::shift_right: return x.all(KSTUDY_LANE((a >> (b & 63)) & -Word{b < 64}));
    case Opcode::shift_right_signed: return x.all(KSTUDY_LANE(wide(a) >> (b < 63 ? b : 63)));
    case Opcode::minimum: return x.all(KSTUDY_LANE(a < b ? a : b));
    case Opcode::maximum: return x.all(KSTUDY_LANE(a > b ? a : b));
    case Opcode::minimum_signed: return x.all(KSTUDY_LANE(wide(a) < wide(b) ? a : b));
    case Opcode::maximum_signed: return x.all(KSTUDY_LANE(wide(a) > wide(b) ? a : b));
    case Opcode::equal: return x.all(KSTUDY_LANE(a == b));
    case Opcode::not_equal: return x.all(KSTUDY_LANE(a != b));
    case Opcode::less: return x.all(KSTUDY_LANE(a < b));
    case Opcode::less_equal: return x.all(KSTUDY_LANE(a <= b));
    case Opcode::less_signed: return x.all(KSTUDY_LANE(Signed(a << unused) < Signed(b << unused)));
    case Opcode::less_equal_signed: return x.all(KSTUDY_LANE(Signed(a << unused) <= Signed(b << unused)));
    case Opcode::count_ones: return x.each(KSTUDY_LANE(std::popcount(a)));
    case Opcode::leading_zeros: return x.each(KSTUDY_LANE(std::countl_zero(a) - unused));
    case Opcode::trailing_zeros: return x.each(KSTUDY_LANE(a == 0 ? 64 - unused : std::countr_zero(a)));
    case Opcode::reverse_bits: return x.each(KSTUDY_LANE(reverse_bits(a) >> unused));
    case Opcode::reverse_bytes: return x.each(KSTUDY_LANE(__builtin_bswap64(a) >> unused));
    case Opcode::select: return x.all(KSTUDY_LANE(c ^ ((b ^ c) & -a)));
    case Opcode::insert: return x.all(KSTUDY_LANE(a | b << (c & 63)));
    case Opcode::address: return x.all(KSTUDY_LANE(a + Word(wide(b)) * c));
    default: return divide(x, instruction.opcode, unused);
  }
  // clang-format on
}

template <class F>
KSTUDY_INLINE inline void compute_floats(const Operands& x, const Instruction& instruction) {
  using Other = std::conditional_t<sizeof(F) == 4, double, float>;
  const unsigned bits = instruction.bits;
  const Word outcomes = instruction.extra;
  const auto outcome = [](F a, F b) KSTUDY_INLINE -> Word {
    return a == b ? 1 : a > b ? 2 : a < b ? 4 : 8;
  };
  // clang-format off
  switch (instruction.opcode) {
    case Opcode::float_add: return x.all(KSTUDY_LANE(bits_of(as<F>(a) + as<F>(b))));
    case Opcode::float_subtract: return x.all(KSTUDY_LANE(bits_of(as<F>(a) - as<F>(b))));
    case Opcode::float_multiply: return x.all(KSTUDY_LANE(bits_of(as<F>(a) * as<F>(b))));
    case Opcode::float_divide: return x.all(KSTUDY_LANE(bits_of(as<F>(a) / as<F>(b))));
    case Opcode::float_fma: return x.all(KSTUDY_LANE(bits_of(std::fma(as<F>(a), as<F>(b), as<F>(c)))));
    case Opcode::float_sqrt: return x.all(KSTUDY_LANE(bits_of(std::sqrt(as<F>(a)))));
    case Opcode::float_minimum: return x.all(KSTUDY_LANE(extreme<F>(a, b, true)));
    case Opcode::float_maximum: return x.all(KSTUDY_LANE(extreme<F>(a, b, false)));
    case Opcode::float_compare: return x.all(KSTUDY_LANE((outcome(as<F>(a), as<F>(b)) & outcomes) != 0));
    case Opcode::float_resize: return x.all(KSTUDY_LANE(bits_of(static_cast<Other>(as<F>(a)))));
    case Opcode::float_to_signed: return x.each(KSTUDY_LANE(saturate<Signed>(as<F>(a), bits)));
    default: return x.each(KSTUDY_LANE(saturate<Word>(as<F>(a), bits)));
  }
  // clang-format on
}

template <class F>
KSTUDY_INLINE inline void convert_integers(const Operands& x, const Instruction& instruction) {
  const Word unused = 64 - instruction.detail;
  if (instruction.opcode == Opcode::unsigned_to_float) return x.all(KSTUDY_LANE(bits_of(F(a))));
  x.all(KSTUDY_LANE(bits_of(F(Signed(a << unused) >> unused))));
}

void compute_slowly(const Operands& x, const Instruction& instruction, Memory& memory) {
  const bool is_half = Format(instruction.extra) == Format::f16;
  const auto real = [](Word word) { return as<double>(word); };
  switch (instruction.opcode) {
    case Opcode::narrow_to_double:
      return x.each(KSTUDY_LANE(bits_of(is_half ? half_to_double(a) : bfloat_to_double(a))));
    case Opcode::double_to_narrow:
      return x.each(KSTUDY_LANE(is_half ? double_to_half(real(a)) : double_to_bfloat(real(a))));
    case Opcode::math: {
      const auto call = math_functions()[instruction.extra].call;
      return x.each(KSTUDY_LANE(bits_of(call(real(a), real(b)))));
    }
    case Opcode::rounded:
      return x.each(KSTUDY_LANE(
          bits_of(compute_rounded(Rounded(instruction.extra), Format(instruction.detail / 4),
                                  Rounding(instruction.detail % 4), real(a), real(b), real(c)))));
    default:
      return x.each([&](Word a, Word, Word) { return space_of(a, memory); });
  }
}

}  // namespace

KSTUDY_VECTORISED const Instruction* run_arithmetic(Wave& wave, const Instruction* next) {
  for (; next->opcode <= Opcode::last_arithmetic; ++next) {
    const Instruction& instruction = *next;
    for (unsigned first = 0; first < wave.size; first += chunk) {
      const Operands x{wave.values(instruction.result) + first,
                       wave.values(instruction.a) + first,
                       wave.values(instruction.b) + first,
                       wave.values(instruction.c) + first,
                       wave.enabled.data() + first,
                       low_bits(instruction.bits),
                       wave.active >> first & low_bits(chunk)};
      if (x.lanes == 0) continue;
      if (instruction.opcode < Opcode::float_add) {
        compute_integers(x, instruction);
      } else if (instruction.opcode < Opcode::signed_to_float) {
        instruction.detail == 32 ? compute_floats<float>(x, instruction)
                                 : compute_floats<double>(x, instruction);
      } else if (instruction.opcode < Opcode::narrow_to_double) {
        instruction.bits == 32 ? convert_integers<float>(x, instruction)
                               : convert_integers<double>(x, instruction);
      } else {
        compute_slowly(Operands{x}, instruction, wave.grid->device.memory);
      }
    }
    const Lanes undefined =
        wave.active & (wave.undefined(instruction.a) | wave.undefined(instruction.b) |
                       wave.undefined(instruction.c));
    wave.undefined(instruction.result) &= ~wave.active;
    if (undefined != 0) [[unlikely]]
      follow_undefined_bits(wave, instruction, undefined);
  }
  return next;
}

KSTUDY_VECTORISED void spread_lanes(Word* words, Lanes lanes, unsigned size) {
  for (Word first = 0; first < size; first += chunk) {
    for (Word i = 0; i < chunk; ++i) words[first + i] = -(lanes >> (first + i) & 1);
  }
}

KSTUDY_VECTORISED Lanes nonzero_lanes(const Word* values, unsigned size) {
  Lanes lanes = 0;
  for (Word first = 0; first < size; first += chunk) {
    for (Word i = 0; i < chunk; ++i) lanes |= Word{values[first + i] != 0} << (first + i);
  }
  return lanes;
}

KSTUDY_VECTORISED bool move_values(const Wave& wave, Word* to, const Word* from) {
  Word changed = 0;
  for (Word first = 0, size = wave.size; first < size; first += chunk) {
#pragma GCC ivdep
    for (Word i = 0; i < chunk; ++i) {
      const Word difference = (to[first + i] ^ from[first + i]) & wave.enabled[first + i];
      to[first + i] ^= difference;
      changed |= difference;
    }
  }
  return changed != 0;
}

KSTUDY_VECTORISED Lanes shuffle_values(const Wave& wave, const Instruction& shuffle, Lanes lanes,
                                       Lanes plain_sources) {
  const Word* controls = wave.values(shuffle.b);
  const Word* __restrict values = wave.values(shuffle.a);
  Word* __restrict results = wave.values(shuffle.result);
  const unsigned size = wave.size;
  Lanes odd = 0;
  for (unsigned first = 0; first < size; first += chunk) {
    std::array<unsigned, chunk> sources;
    const auto find_sources = [&](ShuffleMode mode) KSTUDY_INLINE {
      for (Word i = 0; i < chunk; ++i) {
        const Word control = controls[first + i];
        const unsigned width = control >> 32;
        sources[i] = source_lane(mode, first + i, control, width) & (size - 1);
        const Word is_invalid = ((width & (width - 1)) | ((width - 1) & -size)) != 0;
        odd |= ((~plain_sources >> Word{sources[i]} & 1) | is_invalid) << (first + i);
      }
    };
    // clang-format off
    switch (ShuffleMode(shuffle.extra)) {
      case ShuffleMode::index: find_sources(ShuffleMode::index); break;
      case ShuffleMode::up: find_sources(ShuffleMode::up); break;
      case ShuffleMode::down: find_sources(ShuffleMode::down); break;
      default: find_sources(ShuffleMode::butterfly);
    }
    // clang-format on
    for_each_lane(lanes >> first & low_bits(chunk),
                  [&](unsigned i) KSTUDY_INLINE { results[first + i] = values[sources[i]]; });
  }
  return odd & lanes;
}

KSTUDY_VECTORISED Located locate(const Word* __restrict addresses, const Span& span,
                                 unsigned alignment, unsigned size, Word* __restrict offsets) {
  const auto [begin, last, offset, address_step, offset_step] = span;
  if (address_step == 0 && offset_step == 0) {  // mostly all lanes are in order
    Word signs = 0;
    Word low = 0;
    for (Word first = 0; first < size; first += chunk) {
      for (Word i = 0; i < chunk; ++i) {
        const Word within = addresses[first + i] - begin;
        offsets[first + i] = within + offset;
        signs |= within | (last - within);
        low |= addresses[first + i];
      }
    }
    if (signs >> 63 == 0 && (low & (alignment - 1)) == 0) return {low_bits(size), 0};
  }
  Lanes inside = 0;
  Lanes misaligned = 0;
  for (Word first = 0; first < size; first += chunk) {
    for (Word i = 0; i < chunk; ++i) {
      const Word lane = first + i;
      const Word within = addresses[lane] - begin - lane * address_step;
      offsets[lane] = within + offset + lane * offset_step;
      inside |= Word{within <= last} << lane;
      misaligned |= Word{(addresses[lane] & (alignment - 1)) != 0} << lane;
    }
  }
  return {inside, misaligned};
}

}  // namespace kstudy::emulator
