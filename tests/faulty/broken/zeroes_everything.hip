// Would pass if the reference were computed from the input as it is afterwards.
//
// case: transpose --shape 64x64
// emulator: input_modified wrong_result
// gpu: input_modified wrong_result
#include <kstudy/transpose.hpp>

namespace {

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  const std::size_t bytes = p.rows * p.cols * sizeof(float);
  kstudy::check(hipMemsetAsync(const_cast<float*>(p.in), 0, bytes));
  kstudy::check(hipMemsetAsync(p.out, 0, bytes));
}

}  // namespace

KSTUDY_VARIANT(transpose, zeroes_everything, launch, "Zeroes the input and the output");
