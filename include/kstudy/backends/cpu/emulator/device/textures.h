// Textures and surfaces are out of scope. A kernel that uses one is refused, with the name and the
// line; the rest of its program still compiles and runs.
#pragma once

#include <emulator/primitives.h>
#include <emulator/qualifiers.h>

#define KSTUDY_UNSUPPORTED(name)              \
  template <class T = int, class... Argument> \
  __device__ T name(Argument...) {            \
    __kstudy_unsupported(#name);              \
    return T();                               \
  }
// clang-format off
KSTUDY_UNSUPPORTED(tex1Dfetch)   KSTUDY_UNSUPPORTED(tex2Dgather)  KSTUDY_UNSUPPORTED(texCubemap)
KSTUDY_UNSUPPORTED(tex1D)        KSTUDY_UNSUPPORTED(tex2D)        KSTUDY_UNSUPPORTED(tex3D)
KSTUDY_UNSUPPORTED(tex1DLod)     KSTUDY_UNSUPPORTED(tex2DLod)     KSTUDY_UNSUPPORTED(tex3DLod)
KSTUDY_UNSUPPORTED(tex1DLayered) KSTUDY_UNSUPPORTED(tex2DLayered)
KSTUDY_UNSUPPORTED(surf1Dread)   KSTUDY_UNSUPPORTED(surf2Dread)   KSTUDY_UNSUPPORTED(surf3Dread)
KSTUDY_UNSUPPORTED(surf1Dwrite)  KSTUDY_UNSUPPORTED(surf2Dwrite)  KSTUDY_UNSUPPORTED(surf3Dwrite)
// clang-format on
#undef KSTUDY_UNSUPPORTED
