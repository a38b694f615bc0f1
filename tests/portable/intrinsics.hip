// The integer intrinsics, bit casts, min and max, and loads and stores with cache hints.
#include "expect.hpp"

namespace {

// Arguments come from the host so that the device, not the compiler, does the work.
__global__ void bits(unsigned one) {
  const unsigned long long wide = 0x0000'0100'0000'0100ULL * one;
  EXPECT(__popcll(wide) == 2 && __clzll(wide) == 23 && __ffsll(static_cast<long long>(wide)) == 9);
  EXPECT(__clz(one - 1) == 32 && __ffs(static_cast<int>(one) - 1) == 0);
  EXPECT(__brevll(wide) == 0x0080'0000'0080'0000ULL);
  EXPECT(__funnelshift_l(0x89abcdef, 0x01234567, 36 * one) == 0x12345678);
  EXPECT(__funnelshift_r(0x89abcdef, 0x01234567, 36 * one) == 0x789abcde);
  EXPECT(__funnelshift_lc(0x89abcdef, 0x01234567, 36 * one) == 0x89abcdef);
  EXPECT(__funnelshift_rc(0x89abcdef, 0x01234567, 36 * one) == 0x01234567);
}

__global__ void products(int one) {
  EXPECT(__mul24(-3 * one, 0x7000005) == -15 && __umul24(0x1000003 * one, 5) == 15);
  EXPECT(__mulhi(-one, 5) == -1 && __mul64hi(-one * (1LL << 62), 16) == -4);
  EXPECT(__umul64hi(~0ULL, 7 * one) == 6);
  EXPECT(__sad(-2 * one, 5, 1) == 8 && __usad(2 * one, 5, 1) == 4);
  EXPECT(__rhadd(one, 2) == 2 && __uhadd(one, 2) == 1 && __urhadd(one, 2) == 2);
}

__global__ void packed(unsigned one) {
  EXPECT(__dp4a(0x01020304 * one, 0xff010101U, 10U) == 274);
  EXPECT(__dp4a(static_cast<int>(0x01020304 * one), static_cast<int>(0xff010101), 10) == 18);
  EXPECT(__dp4a(make_char4(1, 2, 3, -4), make_char4(one, 1, 1, 2), 0) == -2);
  EXPECT(__dp2a_lo(0x00020003 * one, 0x07060504U, 0U) == 22);
  EXPECT(__dp2a_hi(0x00020003 * one, 0x07060504U, 0U) == 32);
  EXPECT(__vadd4(0x01ff80f0 * one, 0x01018020) == 0x02000010);
  EXPECT(__vaddus4(0x01ff80f0 * one, 0x01018020) == 0x02ffffff);
  EXPECT(__vsubss2(0x80000005 * one, 0x00010007) == 0x8000fffe);
  EXPECT(__vmaxs4(0x01ff807f * one, 0x02000100) == 0x0200017f);
  EXPECT(__vcmpltu4(0x01ff0203 * one, 0x02000204) == 0xff0000ff);
  EXPECT(__vsadu4(0x01ff0203 * one, 0x02000204) == 257);
  EXPECT(__vsetgts2(0x0001ffff * one, 0) == 0x00010000 && __vabs4(0xff02fd00 * one) == 0x01020300);
  EXPECT(__vavgs2(0xfffd0003 * one, 0) == 0xfffe0002);
}

__global__ void casts(double one) {
  EXPECT(__double_as_longlong(one) == 0x3ff0'0000'0000'0000 &&
         __longlong_as_double(1LL << 62) == 2);
  EXPECT(__double2hiint(-one) == static_cast<int>(0xbff00000) &&
         __double2loint(one + 0x1p-52) == 1);
  EXPECT(__hiloint2double(0x3ff00000, -1) == 1 + 0x1p-20 - 0x1p-52);
  EXPECT(__float_as_uint(-one) == 0xbf800000 && __int_as_float(0x3f000000) == 0.5F);
}

__global__ void extremes(int one) {
  EXPECT(umin(-one, 3) == 3 && umax(-one, 3) == ~0U && llmin(-one, 3) == -1 && llmax(-one, 3) == 3);
  EXPECT(ullmin(-one, 3) == 3 && ullmax(-one, 3) == ~0ULL);
  EXPECT(min(size_t{1} << 40, 7 * one) == 7 && max(size_t{1} << 40, one) == size_t{1} << 40);
  EXPECT(max(2.5F, 2 * one) == 2.5F && min(2.5, 3.0F * one) == 2.5 && min(NAN, one) == 1);
  EXPECT(abs(-one) == 1 && llabs(-one * (1LL << 40)) == 1LL << 40);
}

template <class T>
__device__ bool survives_each_hint(T* cells, T value) {
  __stwb(cells, value);
  __stcg(cells + 1, __ldca(cells));
  __stcs(cells + 2, __ldcg(cells + 1));
  __stwt(cells + 3, __ldcs(cells + 2));
  cells[4] = __ldlu(cells + 3);
  const T back = __ldcv(cells + 4);
  unsigned char sent[sizeof(T)], received[sizeof(T)];
  memcpy(sent, &value, sizeof(T));
  memcpy(received, &back, sizeof(T));
  bool same = true;
  for (unsigned i = 0; i < sizeof(T); ++i) same &= sent[i] == received[i];
  return same;
}

struct Cells {
  unsigned char bytes[5];
  __half halves[5];
  float floats[5];
  float3 triples[5];
  kstudy::Complex<double> pairs[5];
};

__global__ void hints(Cells* cells) {
  EXPECT(survives_each_hint<unsigned char>(cells->bytes, 7));
  EXPECT(survives_each_hint(cells->halves, __float2half(1.5F)));
  EXPECT(survives_each_hint(cells->floats, 2.5F));
  EXPECT(survives_each_hint(cells->triples, make_float3(1, 2, 3)));
  EXPECT(survives_each_hint(cells->pairs, {4, 5}));
#ifdef __clang__
  __builtin_nontemporal_store(3.5F, cells->floats);
  EXPECT(__builtin_nontemporal_load(cells->floats) == 3.5F);
#endif
}

__global__ void others(int one) {
  const long long start = clock64();
  __nanosleep(100);
  while (clock64() - start < 100) {
  }
  if (one == 0) __trap();
  EXPECT(__lane_id() == threadIdx.x % warpSize);
  EXPECT(__syncthreads_count(threadIdx.x < 70) == 70);
  EXPECT(__syncthreads_or(threadIdx.x == 70) != 0 && __syncthreads_and(threadIdx.x != 70) == 0);
}

void launch(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {
  bits<<<1, 1>>>(1);
  products<<<1, 1>>>(1);
  packed<<<1, 1>>>(1);
  casts<<<1, 1>>>(1);
  extremes<<<1, 1>>>(1);
  hints<<<1, 1>>>(gpu.scratch<Cells>(1));
  others<<<1, 128>>>(1);
  finish(p);
}

}  // namespace

KSTUDY_VARIANT(transpose, intrinsics, launch, "Intrinsics");
