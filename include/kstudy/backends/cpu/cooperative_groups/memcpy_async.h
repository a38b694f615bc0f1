// A copy that a group's threads share, and its wait.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

namespace cooperative_groups {

// As on a GPU, only aligned words from global to shared memory move asynchronously.
template <class Group>
__device__ void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
  const size_t low_bits = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | 16;
  const size_t word = low_bits & -low_bits;
  const size_t in_words = word >= 4 && __isShared(to) && __isGlobal(from) ? bytes / word * word : 0;
  auto* to_bytes = static_cast<char*>(to);
  const auto* from_bytes = static_cast<const char*>(from);
  for (size_t i = group.thread_rank() * word; i < in_words; i += group.size() * word) {
    __pipeline_memcpy_async(to_bytes + i, from_bytes + i, word);
  }
  for (size_t i = in_words + group.thread_rank(); i < bytes; i += group.size())
    to_bytes[i] = from_bytes[i];
  __pipeline_commit();
}

template <class Group, class T>
__device__ void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  memcpy_async(group, to, from, min(room, count) * sizeof(T));
}

template <unsigned Copies, class Group>
__device__ void wait_prior(const Group& group) {
  __pipeline_wait_prior(Copies);
  group.sync();
}

template <class Group>
__device__ void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
