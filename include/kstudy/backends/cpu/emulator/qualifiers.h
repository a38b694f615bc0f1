// __global__, __shared__ and their kin. In a plain C++ file they mean nothing, as with a toolkit.
#pragma once

#if defined(__CUDA__) || defined(__HIP__)
#define KSTUDY_GPU_SOURCE 1
#define KSTUDY_GPU_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define KSTUDY_GPU_ATTRIBUTE(...)
#endif

// Without it, Thrust takes these macros for its own and undefines them.
#define __HOST_DEFINES_H__

#define __host__ KSTUDY_GPU_ATTRIBUTE(host)
#define __device__ KSTUDY_GPU_ATTRIBUTE(device)
#define __global__ KSTUDY_GPU_ATTRIBUTE(global)
#define __shared__ KSTUDY_GPU_ATTRIBUTE(shared)
#define __constant__ KSTUDY_GPU_ATTRIBUTE(constant)
#define __managed__ KSTUDY_GPU_ATTRIBUTE(device, annotate("kstudy_managed"))

#ifdef __HIP__
namespace kstudy::emulator {
// A function, because a macro would split a template's arguments at their commas.
constexpr int first_bound(int threads, int = 0, int = 0) { return threads; }
}  // namespace kstudy::emulator
#define __launch_bounds__(...) \
  __attribute__((amdgpu_flat_work_group_size(1, ::kstudy::emulator::first_bound(__VA_ARGS__))))
#else
#define __launch_bounds__(...) KSTUDY_GPU_ATTRIBUTE(launch_bounds(__VA_ARGS__))
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(...) __attribute__((aligned(__VA_ARGS__)))
#define __builtin_align__(...) __align__(__VA_ARGS__)

// Hints to the compiler of a real GPU.
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(...)
#define __device_builtin__

// Programs often write for themselves what one vendor lacks, such as __lanemask_lt. As a template,
// the emulator's function gives way to theirs.
#define KSTUDY_INTRINSIC  \
  template <class = void> \
  __device__
