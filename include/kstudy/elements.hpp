// The C++ type behind each element type's name.
#pragma once

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <kstudy/launch.hpp>

#include <cstdint>

namespace kstudy {

using bfloat16 = __hip_bfloat16;

// Converts from a number so that `T value = 0` compiles in a kernel written for any T.
template <class Part>
struct alignas(2 * sizeof(Part)) Complex {
  Part real, imaginary;

  Complex() = default;
  __host__ __device__ constexpr Complex(Part re, Part im = 0) : real(re), imaginary(im) {}
};

// clang-format off
template <> inline constexpr const char* dtype_name<bool> = "bool";
template <> inline constexpr const char* dtype_name<std::uint8_t> = "u8";
template <> inline constexpr const char* dtype_name<std::uint16_t> = "u16";
template <> inline constexpr const char* dtype_name<std::uint32_t> = "u32";
template <> inline constexpr const char* dtype_name<std::uint64_t> = "u64";
template <> inline constexpr const char* dtype_name<std::int8_t> = "i8";
template <> inline constexpr const char* dtype_name<std::int16_t> = "i16";
template <> inline constexpr const char* dtype_name<std::int32_t> = "i32";
template <> inline constexpr const char* dtype_name<std::int64_t> = "i64";
template <> inline constexpr const char* dtype_name<unsigned long long> = "u64";
template <> inline constexpr const char* dtype_name<long long> = "i64";
template <> inline constexpr const char* dtype_name<__half> = "f16";
template <> inline constexpr const char* dtype_name<bfloat16> = "bf16";
template <> inline constexpr const char* dtype_name<float> = "f32";
template <> inline constexpr const char* dtype_name<double> = "f64";
template <> inline constexpr const char* dtype_name<Complex<float>> = "c64";
template <> inline constexpr const char* dtype_name<Complex<double>> = "c128";
// clang-format on

}  // namespace kstudy
