// Marks for a profiler. With no profiler attached they do nothing, here as on a GPU.
#pragma once

inline int nvtxRangePushA(const char*) { return -2; }
inline int nvtxRangePush(const char*) { return -2; }
inline int nvtxRangePop() { return -2; }
inline void nvtxMarkA(const char*) {}
inline void nvtxMark(const char*) {}
