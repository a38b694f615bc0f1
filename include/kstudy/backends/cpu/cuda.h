// Many programs include this and use only the runtime. The emulator has no driver API.
#pragma once

#include <cuda_runtime_api.h>
