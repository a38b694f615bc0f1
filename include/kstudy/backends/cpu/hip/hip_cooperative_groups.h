#pragma once

#error "the emulator lacks cooperative groups; use __syncthreads, __syncwarp and shuffles"
