// The peers: CUB's DeviceSegmentedReduce on NVIDIA and rocPRIM's segmented_reduce on AMD. Their
// segments are contiguous, so they take only the innermost axes.
#include <kstudy/axis_reduction.hpp>

#if defined(KSTUDY_BACKEND_NVIDIA)
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_segmented_reduce.cuh>
#elif defined(KSTUDY_BACKEND_AMD)
#include <cstring>  // rocPRIM 5.3 uses these two without including them
#include <iostream>
#include <rocprim/device/device_segmented_reduce.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>
#endif

namespace {

#if defined(KSTUDY_BACKEND_CPU)

template <class T, class Op>
void launch(const kstudy::AxisReduction<T, Op>&, kstudy::Gpu&) {
  kstudy::skip("CUB and rocPRIM do not run on the emulator");
}

#else

struct RowStart {
  int length;
  __host__ __device__ int operator()(int row) const { return row * length; }
};

// Both libraries take any operator, and compute in the type of the initial value.
template <class A, class Op>
struct Combine {
  __host__ __device__ A operator()(A a, A b) const { return Op{}(a, b); }
};

template <class T, class Op>
hipError_t reduce_rows(void* storage, std::size_t& bytes, const kstudy::AxisReduction<T, Op>& p,
                       hipStream_t stream) {
  using A = kstudy::Accumulator<T, Op>;
  const int rows = p.kept().count;
  const RowStart row_start{static_cast<int>(p.reduced().count)};
  const A identity = Op::template identity<A>;
#if defined(KSTUDY_BACKEND_NVIDIA)
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_start);
  return cub::DeviceSegmentedReduce::Reduce(storage, bytes, p.in, p.out, rows, starts, starts + 1,
                                            Combine<A, Op>{}, identity, stream);
#else
  const auto starts =
      rocprim::make_transform_iterator(rocprim::make_counting_iterator(0), row_start);
  return rocprim::segmented_reduce(storage, bytes, p.in, p.out, rows, starts, starts + 1,
                                   Combine<A, Op>{}, identity, stream);
#endif
}

// Called without storage, both libraries only say how much they need, and enqueue nothing.
template <class T, class Op>
  requires(!kstudy::finds_index<Op>)
void launch(const kstudy::AxisReduction<T, Op>& p, kstudy::Gpu& gpu) {
  const kstudy::AxisSet reduced = p.reduced();
  if (reduced.rank > 1 || reduced.strides[0] > 1) kstudy::skip("a segment must be contiguous");
  if (p.kept().count * reduced.count > INT32_MAX) kstudy::skip("its offsets have 32 bits");
  if (p.kept().count == 0) return;
  std::size_t bytes = 0;
  kstudy::check(reduce_rows(nullptr, bytes, p, gpu.stream));
  kstudy::check(reduce_rows(gpu.scratch<std::byte>(bytes), bytes, p, gpu.stream));
}

#endif

}  // namespace

#if defined(KSTUDY_BACKEND_NVIDIA)
KSTUDY_VARIANT(axis_reduction, vendor, launch, "CUB DeviceSegmentedReduce", kstudy::vendor_library);
#elif defined(KSTUDY_BACKEND_AMD)
KSTUDY_VARIANT(axis_reduction, vendor, launch, "rocPRIM segmented_reduce", kstudy::vendor_library);
#else
KSTUDY_VARIANT(axis_reduction, vendor, launch, "CUB or rocPRIM", kstudy::vendor_library,
               kstudy::unavailable("CUB and rocPRIM do not run on the emulator"));
#endif
