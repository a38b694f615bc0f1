// Each program in this folder checks itself, on the emulator and on a GPU alike.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(...) expect((__VA_ARGS__) == 0, #__VA_ARGS__, __LINE__)

inline void expect(bool holds, const char* text, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d: not so: %s\n", line, text);
  std::exit(1);
}
