// The peers: CUB's DeviceReduce on NVIDIA and rocPRIM's reduce on AMD, each with its own operators.
// Those are the fastest calls, but their min and max may drop a NaN.
#include <kstudy/reduction.hpp>

// The emulator takes what is installed, up to the versions that are known to compile over it.
#if defined(KSTUDY_BACKEND_CPU) && defined(__HIP__) && __has_include(<rocprim/rocprim_version.hpp>)
#include <rocprim/rocprim_version.hpp>
#elif defined(KSTUDY_BACKEND_CPU) && !defined(__HIP__) && __has_include(<cub/version.cuh>)
#include <cub/version.cuh>
#endif

#if defined(KSTUDY_BACKEND_NVIDIA) || (CUB_VERSION >= 200000 && CUB_VERSION < 300100)
#define WITH_CUB
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#elif defined(KSTUDY_BACKEND_AMD) || (ROCPRIM_VERSION > 0 && ROCPRIM_VERSION < 300300)
#define WITH_ROCPRIM
#include <cstring>  // rocPRIM 5.3 uses these two without including them
#include <iostream>
#include <rocprim/device/device_reduce.hpp>
#endif

namespace {

#if !defined(WITH_CUB) && !defined(WITH_ROCPRIM)

constexpr const char* missing =
    "the emulator needs CUB of CUDA 12.0 to 13.0 at 32 lanes, and rocPRIM up to ROCm 6.2 at 64";

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>&, kstudy::Gpu&) {
  kstudy::skip(missing);
}

#else

template <class T, class Op>
hipError_t reduce(void* storage, std::size_t& bytes, const kstudy::Reduction<T, Op>& p,
                  hipStream_t stream) {
#if defined(WITH_CUB)
  using cub::DeviceReduce;
  // CUB indexes with the type of the count, and 32 bits are faster where they are enough.
  const auto call = [&](auto count) {
    if constexpr (std::is_same_v<Op, kstudy::Min>) {
      return DeviceReduce::Min(storage, bytes, p.in, p.out, count, stream);
    } else if constexpr (std::is_same_v<Op, kstudy::Max>) {
      return DeviceReduce::Max(storage, bytes, p.in, p.out, count, stream);
    } else if constexpr (sizeof(T) == 2) {
      const cuda::std::plus<float> add_as_floats{};
      return DeviceReduce::Reduce(storage, bytes, p.in, p.out, count, add_as_floats, 0.0F, stream);
    } else {
      return DeviceReduce::Sum(storage, bytes, p.in, p.out, count, stream);
    }
  };
#ifndef KSTUDY_BACKEND_CPU  // where it would only double the time to compile
  if (p.count <= INT32_MAX) return call(static_cast<int>(p.count));
#endif
  return call(p.count);
#else
  using A = kstudy::Accumulator<T, Op>;
  using Operator =
      std::conditional_t<std::is_same_v<Op, kstudy::Sum>, rocprim::plus<A>,
                         std::conditional_t<std::is_same_v<Op, kstudy::Min>, rocprim::minimum<A>,
                                            rocprim::maximum<A> > >;
  return rocprim::reduce(storage, bytes, p.in, p.out, Op::template identity<A>, p.count, Operator{},
                         stream);
#endif
}

// Called without storage, both libraries only say how much they need, and enqueue nothing.
template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>& p, kstudy::Gpu& gpu) {
  std::size_t bytes = 0;
  kstudy::check(reduce(nullptr, bytes, p, gpu.stream));
  kstudy::check(reduce(gpu.scratch<std::byte>(bytes), bytes, p, gpu.stream));
}

#endif

}  // namespace

#if defined(WITH_CUB)
KSTUDY_VARIANT(
    reduction, vendor, launch, "CUB DeviceReduce", kstudy::vendor_library,
    kstudy::finite_values_only("CUB runs on ordinary values only: its min and max may drop a NaN"),
    kstudy::with_bf16);
#elif defined(WITH_ROCPRIM)
KSTUDY_VARIANT(reduction, vendor, launch, "rocPRIM reduce", kstudy::vendor_library,
               kstudy::finite_values_only(
                   "rocPRIM runs on ordinary values only: its min and max may drop a NaN"),
               kstudy::with_bf16);
#else
KSTUDY_VARIANT(reduction, vendor, launch, "CUB or rocPRIM", kstudy::vendor_library,
               kstudy::unavailable(missing), kstudy::with_bf16);
#endif
