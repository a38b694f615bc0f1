// HIP for the emulator. docs/language.md lists what it covers.
#pragma once

#include <emulator/prelude.h>
#include <hip/hip_runtime_api.h>

#ifdef KSTUDY_GPU_SOURCE
#include <kstudy/backends/hip_macros.h>
#endif
