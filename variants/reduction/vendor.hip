// The peers: CUB's DeviceReduce on NVIDIA and rocPRIM's reduce on AMD, each with its own operators.
// Those are the fastest calls, but their min and max may drop a NaN.
#include <kstudy/reduction.hpp>

#if defined(KSTUDY_BACKEND_NVIDIA)
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#elif defined(KSTUDY_BACKEND_AMD)
#include <cstring>  // rocPRIM 5.3 uses these two without including them
#include <iostream>
#include <rocprim/device/device_reduce.hpp>
#endif

namespace {

#if defined(KSTUDY_BACKEND_CPU)

template <class T, class Op>
void launch(const kstudy::Reduction<T, Op>&, kstudy::Gpu&) {
  kstudy::skip("CUB and rocPRIM do not run on the emulator");
}

#else

template <class T, class Op>
hipError_t reduce(void* storage, std::size_t& bytes, const kstudy::Reduction<T, Op>& p,
                  hipStream_t stream) {
#if defined(KSTUDY_BACKEND_NVIDIA)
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
  return p.count <= INT32_MAX ? call(static_cast<int>(p.count)) : call(p.count);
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

#if defined(KSTUDY_BACKEND_NVIDIA)
KSTUDY_VARIANT(
    reduction, vendor, launch, "CUB DeviceReduce", kstudy::vendor_library,
    kstudy::finite_values_only("CUB runs on ordinary values only: its min and max may drop a NaN"),
    kstudy::with_bf16);
#elif defined(KSTUDY_BACKEND_AMD)
KSTUDY_VARIANT(reduction, vendor, launch, "rocPRIM reduce", kstudy::vendor_library,
               kstudy::finite_values_only(
                   "rocPRIM runs on ordinary values only: its min and max may drop a NaN"),
               kstudy::with_bf16);
#else
KSTUDY_VARIANT(reduction, vendor, launch, "CUB or rocPRIM", kstudy::vendor_library,
               kstudy::unavailable("CUB and rocPRIM do not run on the emulator"),
               kstudy::with_bf16);
#endif
