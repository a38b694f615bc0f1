// Wave code. One instruction acts on all the active lanes of a wave, and a register holds 64 bits
// for each lane: an integer zero-extended, a float in the low half.
#pragma once

#include <emulator/primitive_codes.h>

#include <cstdint>

namespace kstudy::emulator {

// A register or a constant: its number, and in the low bit which of the two it is.
enum class Operand : std::uint32_t { none = 1 };  // the first constant, which is 0

constexpr Operand register_operand(std::uint32_t number) { return Operand{number << 1}; }
constexpr Operand constant_operand(std::uint32_t number) { return Operand{number << 1 | 1}; }
constexpr bool is_constant(Operand operand) { return (static_cast<unsigned>(operand) & 1) != 0; }
constexpr std::uint32_t number_of(Operand operand) { return static_cast<unsigned>(operand) >> 1; }

// Results are cut to `bits`. `detail` and `extra` are as the comments say.
// clang-format off
enum class Opcode : std::uint8_t {
  // Integers. `detail` is the width of a.
  copy, sign_extend, add, subtract, multiply, multiply_high, bit_and, bit_or, bit_xor,
  shift_left, shift_right, shift_right_signed,
  divide, divide_signed, remainder, remainder_signed,
  minimum, maximum, minimum_signed, maximum_signed,
  equal, not_equal, less, less_equal, less_signed, less_equal_signed,
  count_ones, leading_zeros, trailing_zeros, reverse_bits, reverse_bytes,
  select,   // a ? b : c
  insert,   // a | b << c
  address,  // a + b * c; `detail` is the width of b, which is signed
  // Floats; `detail` is 32 or 64, the width of a.
  float_add, float_subtract, float_multiply, float_divide, float_fma, float_sqrt,
  float_minimum, float_maximum,
  float_compare,  // `extra` has a bit for each outcome that is true: =, >, <, unordered
  float_resize, float_to_signed, float_to_unsigned,
  signed_to_float, unsigned_to_float,  // `detail` is the width of a
  narrow_to_double, double_to_narrow,  // `extra` is the Format of the 16-bit side
  math,                                // `extra` is its number, `detail` the source's width
  rounded,                             // `extra` is the Rounded, `detail` 4 * Format + Rounding
  space,
  last_arithmetic = space,

  special,  // `extra` is the Special
  unset,    // an undefined value; `extra` is the text that names the variable
  note_wrap,    // of a and b, by the Opcode `extra`, signed if `detail`; c has the index's bit
  check_wraps,  // no index with a bit of b has wrapped on its way to the address a
  check_index,  // a is below b; `extra` is the text that names the array

  // Memory at a. `bits` is the size in bytes, and `detail` the Manner.
  load,        // to result and second_result; `extra` is the alignment that the source claims; b is 1
 // if an undefined address only makes the value undefined
  store,       // of b and c, likewise
  atomic,      // with b, expecting c; `extra` is the Atomic
  pad,         // `bits` bytes are a struct's padding, and so never undefined
  copy_async,  // of c bytes from b, and zeros
  commit_copies, wait_copies,
  fence,       // `detail` is the Scope, and `extra` the MemoryOrder
  allocate, release, print, trap,

  // Across lanes, with the mask in c. `detail` says whether the source gave one.
  shuffle,  // a, by b's low half in segments of its high half; `extra` is the ShuffleMode
  ballot, match,
  reduce,   // `extra` is the Atomic
  sync_wave,
  barrier,

  // Control. `extra` is the number of the edge, branch, loop or function.
  jump, branch,
  repeat,  // the end of a loop's body, where its lanes meet before they go round again; a counted
           // loop ends when a meets b, which are signed if `detail`
  call,    // of the function at a
  return_, exit,
};
// clang-format on

// What an access promises, which decides what it may meet without a race.
enum class Manner : std::uint8_t {
  plain,
  uncached,    // volatile, or past the cache
  flag_test,   // an uncached load that only decides branches, or an atomic's first guess
  poll,        // an uncached or atomic load whose value decides whether a loop goes on waiting
  flag_store,  // a thread's first uncached store after a fence
  block_atomic,
  device_atomic,
  in_flight,  // the write of an asynchronous copy, until its wait
};

struct Instruction {
  Opcode opcode = Opcode::exit;
  std::uint8_t bits = 64;
  std::uint8_t detail = 0;
  bool depends_on_data = false;  // so a sample, which lacks the true data, cannot blame it
  std::uint16_t place = 0;       // in Kernel::places
  std::uint32_t extra = 0;
  Operand result = Operand::none;
  Operand second_result = Operand::none;
  Operand a = Operand::none;
  Operand b = Operand::none;
  Operand c = Operand::none;
};

}  // namespace kstudy::emulator
