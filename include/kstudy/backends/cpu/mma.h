#pragma once

#error "the emulator lacks tensor cores (<mma.h>, nvcuda::wmma)"
