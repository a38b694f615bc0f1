// The streams study: a transpose from host memory to host memory, with the copies in the time.
// A launch takes a Transpose<T> whose `in` and `out` are pinned host memory.
#pragma once

#include <kstudy/transpose.hpp>

namespace kstudy::studies {
using streams = transpose;
}  // namespace kstudy::studies
