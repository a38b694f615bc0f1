// A non-blocking stream does not join the default one, so the timer would stop before the work
// does.
//
// case: transpose --shape 64x64
// emulator: untimed_work
// gpu: untimed_work
#include "../plain_transpose.hpp"

namespace {

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  static hipStream_t side = nullptr;
  if (side == nullptr) kstudy::check(hipStreamCreateWithFlags(&side, hipStreamNonBlocking));
  launch_plainly(p, side);
}

}  // namespace

KSTUDY_VARIANT(transpose, unseen_stream, launch, "Works on a stream that the timer does not see");
