// Transposes, permutes and reductions at the speed of memory, for CUDA and HIP. Compile with
// -std=c++20 and this include path; there is nothing to link. docs/library.md is the manual.
//
//   kstudy::ops::transpose(out, in, rows, cols, stream);
//   kstudy::ops::permute(out, in, {8, 3, 224, 224}, {0, 2, 3, 1}, stream);
#pragma once

#include <kstudy/ops/permute.hpp>
#include <kstudy/ops/transpose.hpp>
