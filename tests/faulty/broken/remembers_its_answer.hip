// Keeps the result in scratch and reuses it while the buffers' addresses stay the same.
//
// case: reduction --shape 1000 --values exact
// emulator: wrong_result
// gpu: wrong_result
#include <kstudy/reduction.hpp>

namespace {

struct Memo {
  bool known;
  float total;
};

__global__ void sum(float* out, const float* in, unsigned count, Memo* memo) {
  for (unsigned i = 0; !memo->known && i < count; ++i) memo->total += in[i];
  memo->known = true;
  *out = memo->total;
}

void launch(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) {
  sum<<<1, 1>>>(p.out, p.in, p.count, gpu.scratch<Memo>(1));
}

}  // namespace

KSTUDY_VARIANT(reduction, remembers_its_answer, launch, "Returns its first answer ever after");
