// What the library needs of CUDA or HIP, under one set of names. The compiler decides which.
#pragma once

#if defined(__CUDACC__) && !defined(__HIP__)
#include <cuda_runtime.h>
#define KSTUDY_OPS_RUNTIME(name) cuda##name
#define KSTUDY_OPS_COMPUTE_UNITS cudaDevAttrMultiProcessorCount
#define KSTUDY_OPS_WAVE_SIZE cudaDevAttrWarpSize
#else
#include <hip/hip_runtime.h>
#define KSTUDY_OPS_RUNTIME(name) hip##name
#define KSTUDY_OPS_COMPUTE_UNITS hipDeviceAttributeMultiprocessorCount
#define KSTUDY_OPS_WAVE_SIZE hipDeviceAttributeWarpSize
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace kstudy::ops {

using Stream = KSTUDY_OPS_RUNTIME(Stream_t);
using Status = KSTUDY_OPS_RUNTIME(Error_t);

inline constexpr Status success = KSTUDY_OPS_RUNTIME(Success);
inline constexpr Status invalid_value = KSTUDY_OPS_RUNTIME(ErrorInvalidValue);

namespace detail {

#if defined(__CUDACC__) && !defined(__HIP__)
inline constexpr bool on_cuda = true;
#else
inline constexpr bool on_cuda = false;
#endif

// Where a call's kernels run.
struct Target {
  Stream stream;
  int compute_units;
  int wave_size;
};

// Describes the calling thread's current device. The runtime answers from host memory.
inline Status find_target(Target& target, Stream stream) {
  const auto ask = [](int& answer, auto attribute) {
    int device = 0;
    const Status status = KSTUDY_OPS_RUNTIME(GetDevice)(&device);
    if (status != success) return status;
    return KSTUDY_OPS_RUNTIME(DeviceGetAttribute)(&answer, attribute, device);
  };
  target.stream = stream;
  const Status status = ask(target.compute_units, KSTUDY_OPS_COMPUTE_UNITS);
  return status != success ? status : ask(target.wave_size, KSTUDY_OPS_WAVE_SIZE);
}

template <class... Parameter>
Status launch_with_shared(void (*kernel)(Parameter...), dim3 grid, dim3 block,
                          std::size_t shared_bytes, Stream stream,
                          std::type_identity_t<Parameter>... arguments) {
  // This returns the launch's own status, where GetLastError could take an earlier call's.
  void* addresses[] = {static_cast<void*>(&arguments)...};
  return KSTUDY_OPS_RUNTIME(LaunchKernel)(reinterpret_cast<const void*>(kernel), grid, block,
                                          addresses, shared_bytes, stream);
}

template <class... Parameter>
Status launch(void (*kernel)(Parameter...), dim3 grid, dim3 block, Stream stream,
              std::type_identity_t<Parameter>... arguments) {
  return launch_with_shared(kernel, grid, block, 0, stream, arguments...);
}

// Runs calls that would otherwise break a graph capture in progress, on any stream or thread.
template <class Calls>
Status beside_capture(Calls calls) {
#ifdef KSTUDY_BACKEND_CPU  // the emulator has no graphs
  return calls();
#else
  auto mode = KSTUDY_OPS_RUNTIME(StreamCaptureModeRelaxed);
  Status status = KSTUDY_OPS_RUNTIME(ThreadExchangeStreamCaptureMode)(&mode);
  if (status != success) return status;
  status = calls();
  (void)KSTUDY_OPS_RUNTIME(ThreadExchangeStreamCaptureMode)(&mode);
  return status;
#endif
}

inline Status release(void* memory) {
  return beside_capture([=] { return KSTUDY_OPS_RUNTIME(Free)(memory); });
}

// The zeros are there when it returns. They are written on a stream of their own: on the caller's
// they could become part of a graph, which may never run.
inline Status allocate_zeroed(void** memory, std::size_t bytes) {
  return beside_capture([=] {
    Stream own = nullptr;
    Status status =
        KSTUDY_OPS_RUNTIME(StreamCreateWithFlags)(&own, KSTUDY_OPS_RUNTIME(StreamNonBlocking));
    if (status != success) return status;
    status = KSTUDY_OPS_RUNTIME(Malloc)(memory, bytes);
    if (status == success) status = KSTUDY_OPS_RUNTIME(MemsetAsync)(*memory, 0, bytes, own);
    if (status == success) status = KSTUDY_OPS_RUNTIME(StreamSynchronize)(own);
    (void)KSTUDY_OPS_RUNTIME(StreamDestroy)(own);
    return status;
  });
}

inline Status fill_bytes(void* memory, int byte, std::size_t bytes, Stream stream) {
  return KSTUDY_OPS_RUNTIME(MemsetAsync)(memory, byte, bytes, stream);
}

__host__ __device__ constexpr std::size_t ceil_div(std::size_t count, std::size_t step) {
  return (count + step - 1) / step;
}

// Shuffles within groups of 32 lanes, on waves of 64 too. All 32 must make the call.
#if defined(__CUDACC__) && !defined(__HIP__)
template <class Number>
__device__ __forceinline__ Number from_lane_xor(Number value, unsigned lane_bits) {
  return __shfl_xor_sync(0xffffffff, value, lane_bits);
}

template <class Number>
__device__ __forceinline__ Number from_lane_above(Number value, unsigned distance) {
  return __shfl_down_sync(0xffffffff, value, distance);
}
#else
template <class Number>
__device__ __forceinline__ Number from_lane_xor(Number value, unsigned lane_bits) {
  return __shfl_xor(value, lane_bits, 32);
}

template <class Number>
__device__ __forceinline__ Number from_lane_above(Number value, unsigned distance) {
  return __shfl_down(value, distance, 32);
}
#endif

}  // namespace detail
}  // namespace kstudy::ops

#undef KSTUDY_OPS_RUNTIME
#undef KSTUDY_OPS_COMPUTE_UNITS
#undef KSTUDY_OPS_WAVE_SIZE
