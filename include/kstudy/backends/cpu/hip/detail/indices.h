// What an index into a local, member or constant array is translated to. No hook can check those,
// since the emulator does not know where such an array ends.
#pragma once

#include <hip/detail/entry_points.h>

#include <type_traits>

namespace kstudy::emulator {

void index_outside(long long index, std::size_t extent, const char* array);

// The translator goes by names, so what it asks about need not be an array.
template <class T, std::size_t extent>
auto fixed_array(const volatile T (&)[extent]) -> T (&)[extent];
void fixed_array(...);

template <class Indexed, bool is_member, bool is_last_index, class Index>
  requires std::is_scalar_v<Index>
KSTUDY_EMULATOR_INLINE constexpr Index checked_index(Index index,
                                                     [[maybe_unused]] const char* name) {
  using Array = std::remove_reference_t<Indexed>;
  constexpr std::size_t extent = std::extent_v<Array>;
  // The row after the last may serve as an end pointer.
  constexpr std::size_t limit = extent + (is_last_index && std::rank_v<Array> > 1 ? 1 : 0);
  // A struct's last member is often declared with one element and given more.
  if constexpr (extent > (is_member ? 1 : 0) && std::is_integral_v<Index>) {
    if (static_cast<std::size_t>(index) >= limit) index_outside(index, extent, name);
  }
  return index;
}

template <class, bool, bool, class Key>
  requires(!std::is_scalar_v<std::remove_reference_t<Key>> &&
           !std::is_array_v<std::remove_reference_t<Key>>)
KSTUDY_EMULATOR_INLINE constexpr Key&& checked_index(Key&& key, const char*) {
  return static_cast<Key&&>(key);
}

}  // namespace kstudy::emulator
