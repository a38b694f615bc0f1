// The tuned saxpy and vector_add on arrays that are off alignment by different amounts, which the
// harness never makes: each copies its input one element into a scratch buffer.
#include <kstudy/saxpy.hpp>
#include <kstudy/vector_add.hpp>

#include <algorithm>

#include "shifted_copy.hpp"

#pragma push_macro("KSTUDY_VARIANT")
#undef KSTUDY_VARIANT
#undef KSTUDY_CONFIGURATION
#define KSTUDY_VARIANT(...)
#define KSTUDY_CONFIGURATION(...)

namespace saxpy_tuned {
#include "../../variants/saxpy/tuned.hip"
}
namespace vector_add_tuned {
#include "../../variants/vector_add/tuned.hip"
}

#pragma pop_macro("KSTUDY_VARIANT")

namespace {

void launch(kstudy::Saxpy<float> p, kstudy::Gpu& gpu) {
  p.x = shifted_copy(p.x, p.count, 1, gpu);
  saxpy_tuned::launch<256>(p, gpu);
}

void launch(kstudy::VectorAdd<float> p, kstudy::Gpu& gpu) {
  p.b = shifted_copy(p.b, p.count, 1, gpu);
  vector_add_tuned::launch<256>(p, gpu);
}

}  // namespace

KSTUDY_VARIANT(saxpy, out_of_step, launch, "x one element off y's alignment");
KSTUDY_VARIANT(vector_add, out_of_step, launch, "b one element off a's alignment");
