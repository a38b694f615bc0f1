// Variants that make a call which fails, ignore it, and go on with one that succeeds.
#include <kstudy/transpose.hpp>

static __device__ int symbol;

namespace {

using Problem = kstudy::Transpose<float>;

__global__ void write_symbol(float* out) { *out = static_cast<float>(symbol); }

void failed_copy(const Problem& p, kstudy::Gpu&) {
  (void)hipMemcpyToSymbol(HIP_SYMBOL(symbol), &p.rows, sizeof p.rows);
  write_symbol<<<1, 1>>>(p.out);
}

void collected_error(const Problem& p, kstudy::Gpu& gpu) {
  failed_copy(p, gpu);
  if (hipGetLastError() == hipSuccess) kstudy::fail_launch("the error was lost");
}

void too_much_shared(const Problem& p, kstudy::Gpu&) {
  write_symbol<<<dim3(1, 100000), 1, 65537>>>(p.out);
}

void too_many_threads(const Problem& p, kstudy::Gpu&) {
  write_symbol<<<dim3(1, 1 << 24), dim3(1, 256)>>>(p.out);
}

}  // namespace

KSTUDY_VARIANT(transpose, failed_copy, failed_copy, "Ignores a failed copy");
KSTUDY_VARIANT(transpose, collected_error, collected_error, "Collects the error later");
KSTUDY_VARIANT(transpose, too_much_shared, too_much_shared, "A tall grid, which AMD allows");
KSTUDY_VARIANT(transpose, too_many_threads, too_many_threads, "2^32 threads in y");
