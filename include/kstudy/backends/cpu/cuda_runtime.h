// CUDA for the emulator. docs/language.md lists what it covers.
#pragma once

#include <emulator/prelude.h>
