// Type traits for the back ends' headers, which must also compile as C++17.
#pragma once

#include <type_traits>

namespace kstudy::detail {

// As a template parameter, `Where<condition> = 0` stands for `requires condition`.
template <bool Condition>
using Where = std::enable_if_t<Condition, int>;

// T without its qualifiers, in a parameter from which T is not to be deduced.
template <class T>
using Plain = typename std::remove_cv<T>::type;

template <class T, class... Listed>
inline constexpr bool is_listed = (std::is_same_v<T, Listed> || ...);

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// The narrowest unsigned integer with room for a T, of up to 8 bytes.
template <class T>
using Bits = std::conditional_t<sizeof(T) <= 2,
                                std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>,
                                std::conditional_t<sizeof(T) <= 4, unsigned, unsigned long long>>;

}  // namespace kstudy::detail
