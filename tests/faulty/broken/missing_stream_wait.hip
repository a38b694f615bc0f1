// Transposes into scratch on one stream and copies it out on another, with no event between them.
//
// case: transpose --shape 64x64
// emulator: race; maybe wrong_result
// gpu: passes; maybe wrong_result
#include "../plain_transpose.hpp"

namespace {

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  static hipStream_t first = nullptr;
  static hipStream_t second = nullptr;
  if (first == nullptr) kstudy::check(hipStreamCreate(&first));
  if (second == nullptr) kstudy::check(hipStreamCreate(&second));
  float* staged = gpu.scratch<float>(p.rows * p.cols);
  launch_plainly({p.in, staged, p.rows, p.cols}, first);
  kstudy::check(hipMemcpyAsync(p.out, staged, p.rows * p.cols * sizeof(float),
                               hipMemcpyDeviceToDevice, second));
}

}  // namespace

KSTUDY_VARIANT(transpose, missing_stream_wait, launch,
               "A second stream does not wait for the first");
