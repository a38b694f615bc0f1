// Reads a setting from the environment without checking that it is there.
//
// case: transpose --shape 64x64
// emulator: crash
// gpu: crash
#include "../plain_transpose.hpp"

namespace {

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {
  const char* setting = getenv("KSTUDY_GALLERY_NEVER_SET");
  if (setting[0] != '0') launch_plainly(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, host_crash, launch, "Crashes on the host");
