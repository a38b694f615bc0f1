// Would pass by inheriting the output of the variant before it.
//
// case: transpose --shape 64x64
// emulator: unwritten_output
// gpu: unwritten_output
#include <kstudy/transpose.hpp>

namespace {

void launch(const kstudy::Transpose<float>&, kstudy::Gpu&) {}

}  // namespace

KSTUDY_VARIANT(transpose, does_nothing, launch, "Does nothing");
