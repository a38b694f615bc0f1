#pragma once

namespace kstudy::gpu {

// If `status` is a failure, the next hipGetLastError of this thread returns it. Returns `status`.
int keep_error(int status);

}  // namespace kstudy::gpu
