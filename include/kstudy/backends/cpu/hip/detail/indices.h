// What an index into a local or constant array is translated to. No hook can check those, since
// the emulator does not know where such an array ends.
#pragma once

#include <hip/detail/entry_points.h>

#include <type_traits>

namespace kstudy::emulator {

void index_outside(long long index, std::size_t extent, const char* array);

// The translator goes by names, so what it asks about need not be an array.
template <class T, std::size_t extent>
std::integral_constant<std::size_t, extent> extent_of(const volatile T (&)[extent]);
std::integral_constant<std::size_t, 0> extent_of(...);

template <class Extent, class Index>
KSTUDY_EMULATOR_INLINE constexpr Index checked_index(Index index,
                                                     [[maybe_unused]] const char* array) {
  // A struct's last member is often declared with one element and given more.
  if constexpr (Extent::value > 1 && std::is_integral_v<Index>) {
    if (static_cast<std::size_t>(index) >= Extent::value)
      index_outside(index, Extent::value, array);
  }
  return index;
}

}  // namespace kstudy::emulator
