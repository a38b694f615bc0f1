// Puts one array off the others' alignment, which the harness never does.
#pragma once

#include <kstudy/variant.hpp>

// A copy of the array that starts `shift` elements into a scratch buffer, and ends with it.
template <class T>
const T* shifted_copy(const T* array, std::size_t count, std::size_t shift, kstudy::Gpu& gpu) {
  T* const copy = gpu.scratch<T>(shift + count) + shift;
  kstudy::check(hipMemcpyAsync(copy, array, count * sizeof(T), hipMemcpyDefault, gpu.stream));
  return copy;
}
