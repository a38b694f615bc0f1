// float4 and its kin, with the sizes and alignments that they have on a GPU.
#pragma once

#include <type_traits>

namespace kstudy::emulator {

template <class T, int count>
struct Vector;

template <class T>
struct Vector<T, 1> {
  T x;
};

template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
};

template <class T>
struct Vector<T, 3> {
  T x, y, z;
};

template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Vector<T, 4> {
  T x, y, z, w;
};

template <class T, int count>
constexpr Vector<T, count> splat(T value) {
  Vector<T, count> result{};
  result.x = value;
  if constexpr (count > 1) result.y = value;
  if constexpr (count > 2) result.z = value;
  if constexpr (count > 3) result.w = value;
  return result;
}

// Operands are taken by value, so that memory sees one whole load or store.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define KSTUDY_EMULATOR_OPERATOR(op)                                                      \
  template <class T, int count>                                                           \
  constexpr Vector<T, count> operator op(Vector<T, count> a, Vector<T, count> b) {        \
    a.x = a.x op b.x;                                                                     \
    if constexpr (count > 1) a.y = a.y op b.y;                                            \
    if constexpr (count > 2) a.z = a.z op b.z;                                            \
    if constexpr (count > 3) a.w = a.w op b.w;                                            \
    return a;                                                                             \
  }                                                                                       \
  template <class T, int count>                                                           \
  constexpr Vector<T, count> operator op(Vector<T, count> a, std::type_identity_t<T> b) { \
    return a op splat<T, count>(b);                                                       \
  }                                                                                       \
  template <class T, int count>                                                           \
  constexpr Vector<T, count> operator op(std::type_identity_t<T> a, Vector<T, count> b) { \
    return splat<T, count>(a) op b;                                                       \
  }                                                                                       \
  template <class T, int count, class Other>                                              \
  constexpr Vector<T, count>& operator op##=(Vector<T, count>& a, Other b) {              \
    return a = a op b;                                                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

KSTUDY_EMULATOR_OPERATOR(+)
KSTUDY_EMULATOR_OPERATOR(-)
KSTUDY_EMULATOR_OPERATOR(*)
KSTUDY_EMULATOR_OPERATOR(/)
#undef KSTUDY_EMULATOR_OPERATOR

template <class T, int count>
constexpr Vector<T, count> operator-(Vector<T, count> a) {
  return a * static_cast<T>(-1);
}

template <class T, int count>
constexpr bool operator==(Vector<T, count> a, Vector<T, count> b) {
  bool equal = a.x == b.x;
  if constexpr (count > 1) equal = equal && a.y == b.y;
  if constexpr (count > 2) equal = equal && a.z == b.z;
  if constexpr (count > 3) equal = equal && a.w == b.w;
  return equal;
}

}  // namespace kstudy::emulator

#define KSTUDY_EMULATOR_VECTORS(name, T)                                \
  using name##1 = kstudy::emulator::Vector<T, 1>;                       \
  using name##2 = kstudy::emulator::Vector<T, 2>;                       \
  using name##3 = kstudy::emulator::Vector<T, 3>;                       \
  using name##4 = kstudy::emulator::Vector<T, 4>;                       \
  constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

KSTUDY_EMULATOR_VECTORS(char, signed char)
KSTUDY_EMULATOR_VECTORS(uchar, unsigned char)
KSTUDY_EMULATOR_VECTORS(short, short)
KSTUDY_EMULATOR_VECTORS(ushort, unsigned short)
KSTUDY_EMULATOR_VECTORS(int, int)
KSTUDY_EMULATOR_VECTORS(uint, unsigned)
KSTUDY_EMULATOR_VECTORS(long, long)
KSTUDY_EMULATOR_VECTORS(ulong, unsigned long)
KSTUDY_EMULATOR_VECTORS(longlong, long long)
KSTUDY_EMULATOR_VECTORS(ulonglong, unsigned long long)
KSTUDY_EMULATOR_VECTORS(float, float)
KSTUDY_EMULATOR_VECTORS(double, double)
#undef KSTUDY_EMULATOR_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned nx = 1, unsigned ny = 1, unsigned nz = 1) : x(nx), y(ny), z(nz) {}
  constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
