// The peer: cuBLAS geam, which computes alpha * transpose(A) + beta * B, with alpha 1 and beta 0.
#include <kstudy/transpose.hpp>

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

// cuBLAS is column-major: it sees the input as cols x rows, and the output as rows x cols.
template <class Number, class T, class Geam>
void transpose_by(Geam geam, const kstudy::Transpose<T>& p, hipStream_t stream) {
  if (p.rows == 0 || p.cols == 0) return;  // geam refuses a leading dimension of 0
  const Number one{1};
  const Number zero{0};
  const auto* in = reinterpret_cast<const Number*>(p.in);
  auto* out = reinterpret_cast<Number*>(p.out);
  check(geam(handle_on(stream), CUBLAS_OP_T, CUBLAS_OP_N, p.rows, p.cols, &one, in, p.cols, &zero,
             out, p.rows, out, p.rows));
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  transpose_by<float>(cublasSgeam_64, p, gpu.stream);
}

void launch(const kstudy::Transpose<double>& p, kstudy::Gpu& gpu) {
  transpose_by<double>(cublasDgeam_64, p, gpu.stream);
}

void launch(const kstudy::Transpose<kstudy::Complex<double>>& p, kstudy::Gpu& gpu) {
  transpose_by<cuDoubleComplex>(cublasZgeam_64, p, gpu.stream);
}

}  // namespace

KSTUDY_VARIANT(transpose, vendor, launch, "cuBLAS geam", kstudy::vendor_library,
               kstudy::finite_values_only("geam multiplies, which may change special values"));

#else

namespace {

#if defined(KSTUDY_BACKEND_AMD)
constexpr const char* reason = "rocPRIM has no transpose";
#else
constexpr const char* reason = "cuBLAS does not run on the emulator";
#endif

template <class T>
void launch(const kstudy::Transpose<T>&, kstudy::Gpu&) {
  kstudy::skip(reason);
}

}  // namespace

KSTUDY_VARIANT(transpose, vendor, launch, "cuBLAS geam", kstudy::vendor_library,
               kstudy::unavailable(reason));

#endif
