// The constant arguments of the primitives, shared by the headers, the compiler and the machine.
#pragma once

namespace kstudy::emulator {

// clang-format off
enum class Special : int {
  thread_x, thread_y, thread_z,
  block_x, block_y, block_z,
  block_dim_x, block_dim_y, block_dim_z,
  grid_dim_x, grid_dim_y, grid_dim_z,
  lane,
  dynamic_shared_bytes,
  clock,         // advances with every read, so that a spin on it ends
  active_lanes,  // a bit for each lane that runs this instruction with the caller
  grid_barrier,    // the address of a word that starts at 0; null unless the launch is cooperative
  named_barriers,  // the address of 16 such words in shared memory
  local_window,  // the compiler's own: where this thread's local variables start
};

enum class ShuffleMode : int { index, up, down, butterfly };
enum class Scope : int { block, device };  // the system counts as the device
enum class MemoryOrder : int { relaxed, acquire, release, acquire_release };

// `load` to `bit_xor` ignore the sign. `increment` and `decrement` wrap as atomicInc does.
enum class Atomic : int {
  load, store, exchange, compare_and_swap, add, bit_and, bit_or, bit_xor,
  signed_min, signed_max, unsigned_min, unsigned_max, increment, decrement,
  float_add, float_min, float_max,  // on 2 (half), 4 or 8 bytes
  bfloat_add, half_pair_add, bfloat_pair_add,
};

enum class Format : int { f16, bf16, f32, f64 };
enum class Rounding : int { nearest, toward_zero, down, up };
// `convert` rounds a. The last two take the 64 bits of a as an integer.
enum class Rounded : int { convert, add, multiply, divide, fma, sqrt, from_signed, from_unsigned };

enum class MemorySpace : int { global, shared, local, constant };
// clang-format on

}  // namespace kstudy::emulator
