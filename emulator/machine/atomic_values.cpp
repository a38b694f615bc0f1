#include "emulator/machine/atomic_values.hpp"

#include "emulator/code/lanes.hpp"
#include "emulator/machine/rounding.hpp"

namespace kstudy::emulator {
namespace {

using Word = std::uint64_t;

Word flush(Word bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; }

double to_double(Word bits, unsigned bytes) {
  return bytes == 2   ? half_to_double(bits)
         : bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                      : std::bit_cast<double>(bits);
}

Word from_double(double value, unsigned bytes) {
  if (bytes == 2) return double_to_half(value);
  if (bytes == 8) return std::bit_cast<Word>(value);
  return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

Word add_pairs(Atomic each, Word old, Word value) {
  return atomic_result(each, 2, old & 0xffff, value & 0xffff) |
         atomic_result(each, 2, old >> 16, value >> 16) << 16;
}

}  // namespace

Word atomic_result(Atomic operation, unsigned bytes, Word old, Word value, Word expected,
                   bool flushes) {
  const Word width = low_bits(8 * bytes);
  const Word sign = width ^ width >> 1;
  value &= width;
  const auto real = [&](Word bits) { return to_double(bits, bytes); };
  // clang-format off
  switch (operation) {
    case Atomic::load: return old;
    case Atomic::store:
    case Atomic::exchange: return value;
    case Atomic::compare_and_swap: return old == (expected & width) ? value : old;
    case Atomic::add: return (old + value) & width;
    case Atomic::bit_and: return old & value;
    case Atomic::bit_or: return old | value;
    case Atomic::bit_xor: return old ^ value;
    case Atomic::signed_min: return std::min(old ^ sign, value ^ sign) ^ sign;
    case Atomic::signed_max: return std::max(old ^ sign, value ^ sign) ^ sign;
    case Atomic::unsigned_min: return std::min(old, value);
    case Atomic::unsigned_max: return std::max(old, value);
    case Atomic::increment: return old >= value ? 0 : old + 1;
    case Atomic::decrement: return old == 0 || old > value ? value : old - 1;
    case Atomic::float_add:
      if (flushes && bytes == 4) return flush(from_double(real(flush(old)) + real(flush(value)), 4));
      return from_double(real(old) + real(value), bytes);
    case Atomic::float_min: return from_double(std::fmin(real(old), real(value)), bytes);
    case Atomic::float_max: return from_double(std::fmax(real(old), real(value)), bytes);
    case Atomic::bfloat_add: return double_to_bfloat(bfloat_to_double(old) + bfloat_to_double(value));
    case Atomic::half_pair_add: return add_pairs(Atomic::float_add, old, value);
    case Atomic::bfloat_pair_add: return add_pairs(Atomic::bfloat_add, old, value);
  }
  // clang-format on
  return old;
}

}  // namespace kstudy::emulator
