// Transposes, permutes and reductions at the speed of memory, for CUDA and HIP. Compile with
// -std=c++20 and this include path; there is nothing to link. docs/library.md is the manual.
//
//   kstudy::ops::transpose(out, in, rows, cols, stream);
//   kstudy::ops::permute(out, in, {8, 3, 224, 224}, {0, 2, 3, 1}, stream);
//
//   kstudy::ops::Workspace workspace;  // owns device scratch; keep one for each stream
//   kstudy::ops::reduce(kstudy::Sum{}, out, in, count, workspace, stream);
//   kstudy::ops::reduce(kstudy::Max{}, out, in, {1024, 50257}, {1}, workspace, stream);
#pragma once

#include <kstudy/ops/permute.hpp>
#include <kstudy/ops/reduce.hpp>
#include <kstudy/ops/transpose.hpp>
