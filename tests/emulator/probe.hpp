// A probe is a variant that tries one thing on scratch memory. It then "transposes" a single
// element by a copy, so that it passes unless the emulator objects, and adds nothing to the
// counters.
#pragma once

#include <kstudy/transpose.hpp>

namespace {

using Problem = kstudy::Transpose<float>;

template <void (*probe)(kstudy::Gpu&, const Problem&)>
void run_probe(const Problem& p, kstudy::Gpu& gpu) {
  probe(gpu, p);
  kstudy::check(hipMemcpyAsync(p.out, p.in, sizeof(float), hipMemcpyDefault, gpu.stream));
}

inline void expect(bool holds, const char* what) {
  if (!holds) kstudy::fail_launch(what);
}

template <class T>
T read_back(const T* on_device) {
  T value{};
  kstudy::check(hipMemcpy(&value, on_device, sizeof value, hipMemcpyDeviceToHost));
  return value;
}

}  // namespace

#define EXPECT(...) expect(__VA_ARGS__, "expected " #__VA_ARGS__)

#define PROBE(name)                                            \
  static void name(kstudy::Gpu&, const Problem&);              \
  KSTUDY_VARIANT(transpose, name, run_probe<name>, "A probe"); \
  static void name([[maybe_unused]] kstudy::Gpu& gpu, [[maybe_unused]] const Problem& p)
