// The peer: cuBLAS axpy.
#include <kstudy/saxpy.hpp>

#if defined(KSTUDY_BACKEND_NVIDIA)

#include <cublas_v2.h>

namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) kstudy::fail_launch(cublasGetStatusString(status));
}

// Made by the first launch, which is never a timed one, and kept until the process ends.
cublasHandle_t handle_on(hipStream_t stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  check(cublasSetStream(handle, stream));
  return handle;
}

void launch(const kstudy::Saxpy<float>& p, kstudy::Gpu& gpu) {
  check(cublasSaxpy_64(handle_on(gpu.stream), p.count, &p.a, p.x, 1, p.y, 1));
}

void launch(const kstudy::Saxpy<double>& p, kstudy::Gpu& gpu) {
  check(cublasDaxpy_64(handle_on(gpu.stream), p.count, &p.a, p.x, 1, p.y, 1));
}

}  // namespace

KSTUDY_VARIANT(saxpy, vendor, launch, "cuBLAS axpy", kstudy::vendor_library);

#else

namespace {

#if defined(KSTUDY_BACKEND_AMD)
constexpr const char* reason = "rocPRIM has no axpy";
#else
constexpr const char* reason = "cuBLAS does not run on the emulator";
#endif

template <class T>
void launch(const kstudy::Saxpy<T>&, kstudy::Gpu&) {
  kstudy::skip(reason);
}

}  // namespace

KSTUDY_VARIANT(saxpy, vendor, launch, "cuBLAS axpy", kstudy::vendor_library,
               kstudy::unavailable(reason));

#endif
