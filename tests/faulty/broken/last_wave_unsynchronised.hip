// The old unrolled reduction, which trusts `volatile` and lockstep. Lanes are not promised to move
// together.
//
// case: reduction --shape 64 --dtype i32 --values ramp
// emulator: race; maybe wrong_result
// gpu: passes; maybe wrong_result
#include <kstudy/reduction.hpp>

namespace {

__global__ void sum(std::int64_t* out, const std::int32_t* in) {
  __shared__ int storage[64];
  volatile int* partial = storage;
  const unsigned t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  if (t >= 32) return;
  for (int step = 32; step > 0; step /= 2) partial[t] = partial[t] + partial[t + step];
  // ^ race block.x=0 thread.x=0..31
  if (t == 0) *out = partial[0];
}

void launch(const kstudy::Reduction<std::int32_t, kstudy::Sum>& p, kstudy::Gpu&) {
  sum<<<1, 64>>>(p.out, p.in);
}

}  // namespace

KSTUDY_VARIANT(reduction, last_wave_unsynchronised, launch,
               "The last wave's steps have no barrier");
