#pragma once

#error "the emulator lacks bfloat16; use __half or float"
