// The tuned transpose on an input that is off the output's alignment.
#include <kstudy/transpose.hpp>

#include "shifted_copy.hpp"

#pragma push_macro("KSTUDY_VARIANT")
#undef KSTUDY_VARIANT
#undef KSTUDY_CONFIGURATION
#define KSTUDY_VARIANT(...)
#define KSTUDY_CONFIGURATION(...)
#define tuned_transpose included_transpose

#include "../../variants/transpose/tuned.hip"

#pragma pop_macro("KSTUDY_VARIANT")

namespace {

template <std::size_t Shift, class T>
void launch(kstudy::Transpose<T> p, kstudy::Gpu& gpu) {
  p.in = shifted_copy(p.in, p.rows * p.cols, Shift, gpu);
  included_transpose::launch(p, gpu);
}

}  // namespace

KSTUDY_VARIANT(transpose, shifted_by_0, launch<0>, "The input aligned, whatever the output is");
KSTUDY_VARIANT(transpose, shifted_by_3, launch<3>, "The input three elements off alignment");
