// Works on a non-blocking stream, which waits for the default stream and is waited for by it.
//
// case: transpose --shape 64x64
// emulator: passes
// gpu: passes
#include "../plain_transpose.hpp"

namespace {

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  static hipStream_t side = nullptr;
  static hipEvent_t forked = nullptr;
  static hipEvent_t joined = nullptr;
  if (side == nullptr) {
    kstudy::check(hipStreamCreateWithFlags(&side, hipStreamNonBlocking));
    kstudy::check(hipEventCreate(&forked));
    kstudy::check(hipEventCreate(&joined));
  }
  kstudy::check(hipEventRecord(forked, gpu.stream));
  kstudy::check(hipStreamWaitEvent(side, forked, 0));
  launch_plainly(p, side);
  kstudy::check(hipEventRecord(joined, side));
  kstudy::check(hipStreamWaitEvent(gpu.stream, joined, 0));
}

}  // namespace

KSTUDY_VARIANT(transpose, side_stream_joined, launch,
               "A non-blocking stream, forked and joined with events");
