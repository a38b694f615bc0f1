// How device globals behave, as variants of the device_globals study, so that every back end can
// run them. A variant whose expectation fails ends with a `launch_error` that says which.
#include <kstudy/device_globals.hpp>

#include <array>

static __device__ int digits[10];
static __constant__ int constant_digits[10];
static __device__ int launch_count;

namespace {

using Digits = std::array<int, 10>;
using kstudy::check;

void expect(bool holds, const char* otherwise) {
  if (!holds) kstudy::fail_launch(otherwise);
}

__global__ void add_digits() { digits[threadIdx.x] += 10 * constant_digits[threadIdx.x]; }

__global__ void count_launch() { ++launch_count; }

__global__ void add(float* out, const float* in, float g, float entry) { *out = *in + g + entry; }

// The study's own job, for the one element that these variants are run on.
void solve(const kstudy::DeviceGlobals& p) { add<<<1, 1>>>(p.out, p.in, p.g, p.table[0]); }

void reads_back(const kstudy::DeviceGlobals& p, kstudy::Gpu&) {
  const Digits sent{1, 2, 3, 4, 5, 6, 7, 8, 9, 0};
  check(hipMemcpyToSymbol(HIP_SYMBOL(digits), sent.data(), sizeof sent));
  check(hipMemcpyToSymbol(HIP_SYMBOL(constant_digits), sent.data(), sizeof sent));
  Digits got{};
  check(hipMemcpyFromSymbol(got.data(), HIP_SYMBOL(digits), sizeof got));
  expect(got == sent, "the values did not read back");

  add_digits<<<1, 10>>>();
  check(hipMemcpyFromSymbol(got.data(), HIP_SYMBOL(digits), sizeof got));
  expect(got == Digits{11, 22, 33, 44, 55, 66, 77, 88, 99, 0}, "the kernel saw other values");
  solve(p);
}

void address_and_size_name_the_symbol(const kstudy::DeviceGlobals& p, kstudy::Gpu&) {
  std::size_t bytes = 0;
  check(hipGetSymbolSize(&bytes, HIP_SYMBOL(digits)));
  expect(bytes == 40, "ten ints are not 40 bytes");

  void* address = nullptr;
  const int sent = 77;
  int got = 0;
  check(hipGetSymbolAddress(&address, HIP_SYMBOL(digits)));
  check(hipMemcpy(static_cast<int*>(address) + 9, &sent, sizeof sent, hipMemcpyHostToDevice));
  check(hipMemcpyFromSymbol(&got, HIP_SYMBOL(digits), sizeof got, 36));
  expect(got == 77, "the address is not the symbol's");
  solve(p);
}

void lasts_between_launches(const kstudy::DeviceGlobals& p, kstudy::Gpu&) {
  static int host_count = 0;
  count_launch<<<1, 1>>>();
  count_launch<<<1, 1>>>();
  host_count += 2;
  int device_count = 0;
  check(hipMemcpyFromSymbol(&device_count, HIP_SYMBOL(launch_count), sizeof device_count));
  expect(device_count == host_count, "the count was lost between launches");
  solve(p);
}

void refuses_copies_past_the_end(const kstudy::DeviceGlobals& p, kstudy::Gpu&) {
  std::array<int, 11> eleven{};
  expect(hipMemcpyToSymbol(HIP_SYMBOL(digits), eleven.data(), 44) != hipSuccess,
         "a copy of 44 bytes fitted in 40");
  expect(hipMemcpyToSymbol(HIP_SYMBOL(digits), eleven.data(), 8, 36) != hipSuccess,
         "a copy of 8 bytes fitted in the last 4");
  expect(hipMemcpyFromSymbol(eleven.data(), HIP_SYMBOL(digits), 44) != hipSuccess,
         "44 bytes were read from 40");
  expect(hipGetLastError() != hipSuccess, "the error was not kept");  // and now it is cleared
  solve(p);
}

void keeps_the_first_values(const kstudy::DeviceGlobals& p, kstudy::Gpu&) {
  static const float first_g = p.g;
  add<<<1, 1>>>(p.out, p.in, first_g, p.table[0]);
}

}  // namespace

KSTUDY_VARIANT(device_globals, reads_back, reads_back, "Passes");
KSTUDY_VARIANT(device_globals, address_and_size, address_and_size_name_the_symbol, "Passes");
KSTUDY_VARIANT(device_globals, lasts, lasts_between_launches, "Passes");
KSTUDY_VARIANT(device_globals, past_the_end, refuses_copies_past_the_end, "Passes");
KSTUDY_VARIANT(device_globals, stale, keeps_the_first_values, "Fails on its second input");
