#include "harness/backends/cpu/compiler/translate.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace kstudy::emulator {
namespace {

// Without the translator's own first line.
std::string translated(std::string_view source) {
  const std::string text = translate(source);
  return text.substr(text.find('\n') + 1);
}

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

bool becomes(std::string_view source, const std::string& part) {
  return without_blanks(translated(source)).find(without_blanks(part)) != std::string::npos;
}

TEST_CASE("a launch takes the whole kernel expression and nothing before it") {
  for (const std::string kernel : {"k", "::a::b<T, (1 > 2)>", "k<a<int>, 1 << 5>", "(k<1, 2>)",
                                   "table[i + 1]", "pick(n)", "A<T>::template k<1>", "p->kernel"}) {
    for (const std::string before : {"{", "if (x) ", "else ", "return "}) {
      CAPTURE(kernel);
      CAPTURE(before);
      const std::string source = before + kernel + "<<<g, b>>>(x);";
      CHECK(becomes(source, before + "::kstudy::emulator::Launch("));
      CHECK(becomes(source, "{" + kernel + "(kstudy_arguments...); }, g, b)(x);"));
    }
  }
}

TEST_CASE("shifts and template arguments may stand in a launch's configuration") {
  CHECK(becomes("k<<<n >> 8, size<T>>>>(x);", "}, n >> 8, size<T>)(x);"));
  CHECK(becomes("k << <1, f(a >> b) >> >(x);", "}, 1, f(a >> b))(x);"));
}

TEST_CASE("a literal 0 reaches the kernel as a literal, so it can be a null pointer") {
  CHECK(becomes("k<<<1, 1>>>(f(a, b), 0);", "k(kstudy_argument_1, 0)"));
  CHECK(becomes("k<<<1, 1>>>(f<a, b>(), 0);", "k(kstudy_arguments...)"));
}

TEST_CASE("text that only looks like HIP is left alone") {
  const std::string source = R"x(
    const char* a = "k<<<1, 1>>>() __shared__ \" asm";
    const char* b = R"(" __global__ memcpy )"; char c = '"'; int d = 1'000; int memcpy_count;
    friend S& operator<<<T>(S&, T);
    __attribute__((__noinline__)) void f() { asm volatile("" ::: "memory"); }
#pragma unroll __shared__
)x";
  CHECK(translated(source) == source);
}

TEST_CASE("no line moves") {
  const std::string text = translated(
      "__global__ void\n__launch_bounds__(a,\nb) k() {\n__shared__ int x[4],\ny;\n"
      "extern __shared__ int z[\n];\n}\nvoid f() { k\n<<<1,\n1>>>\n(0,\n1); } last");
  CHECK(std::ranges::count(text, '\n') == 12);
  CHECK(text.ends_with("\n1); } last"));
}

TEST_CASE("every variable of a declaration is registered, and no function") {
  const std::string_view shared = "__shared__ Pair<int, 2> a[4][5], *b;";
  CHECK(becomes(shared, R"(declare_shared(&a, sizeof(a), "a"))"));
  CHECK(becomes(shared, R"(declare_shared(&b, sizeof(b), "b"))"));
  CHECK(becomes("__shared__ union { int i; float f; } u;", "declare_shared(&u,"));
  CHECK(becomes("__constant__ int c[2] = {1, 2}, d{3};", R"(sizeof(d), "d", true))"));
  CHECK(becomes("__device__ int (*pointer)(int) = f;", "declare_symbol(&pointer,"));
  for (const char* other :
       {"__device__ int f(int x);", "__device__ bool operator<(A a, A b) { return 1; }",
        "__device__ enable_if_t<N < 4, int> f() { return 1; }", "extern __device__ int x;",
        "auto l = [=] __device__ { return 1; };"}) {
    CAPTURE(other);
    CHECK_FALSE(becomes(other, "declare_"));
  }
}

bool checks_i(const std::string& statements) {
  return becomes("checked_index; void f(T (&r)[4], Row& row, T* p) { T a[4], b[2][2]; " +
                     statements + "} namespace n { struct S { T const late[2]; }; }",
                 ">((i),");
}

TEST_CASE("an index into an array is checked, wherever the access stands") {
  for (const std::string access : {"a[i] = 1;",
                                   "x = y * a[i];",
                                   "x += (p[j] * a[i]);",
                                   "if (x) a[i]++;",
                                   "{} a[i] = 0;",
                                   "f(x, y * a[i]);",
                                   "return (long)a[i];",
                                   "f((float)a[i]);",
                                   "if (x > a[i]);",
                                   "T x = y >> a[i];",
                                   "x = y && a[i];",
                                   "x = y & a[i];",
                                   "T v = {x, a[i]};",
                                   "T v{x, a[i]};",
                                   "case 1: a[i] = 0;",
                                   "for (T x = 0; x < a[i]; ++x);",
                                   "x = y * s.m[i];",
                                   "x = p->m[i];",
                                   "x = b[j][i];",
                                   "x = r[i];",
                                   "x = row[i];",
                                   "x = p[2 * a[i]];",
                                   "x = n::S::late[i];",
                                   "auto& c = a; c[i] = 0;",
                                   "f([&] { return a[i]; });",
                                   "__shared__ S s; s.m[i] = 0;",
                                   "{ __shared__ T a[4]; } a[i] = 0;",
                                   "struct L { T g() { return late[i]; } };"}) {
    CAPTURE(access);
    CHECK(checks_i(access));
  }
}

TEST_CASE("a declaration, a type, an address, a pointer and a shared array get no check") {
  for (const std::string other : {"T a[i];",
                                  "T x = f(), a[i];",
                                  "T x{}, a[i];",
                                  "T* a[i];",
                                  "::n::A<T, 2> a[i];",
                                  "decltype(x) a[i];",
                                  "struct {} a[i];",
                                  "struct L { void g(T* a[i]); };",
                                  "T (*a[i])();",
                                  "for (T x, a[i];;);",
                                  "case 1: T* a[i];",
                                  "if (x) {} T* a[i];",
                                  "[](T* a[i]) {};",
                                  "p = new T[i];",
                                  "using U = a[i];",
                                  "x = sizeof(a[i]);",
                                  "x = __builtin_offsetof(S, a[i]);",
                                  "const auto [x] = p; auto [i] = p;",
                                  "p = &a[i];",
                                  "p = (T*)&(a[i]);",
                                  "x = b[0][i];",
                                  "x = p[i];",
                                  "x = b[({ j; })][i];",
                                  "__shared__ alignas(16) T s[4]; s[i] = 1;",
                                  "} __global__ void __launch_bounds__(a[i]) k() {"}) {
    CAPTURE(other);
    CHECK_FALSE(checks_i(other));
  }
}

TEST_CASE("an error names the file and line that the preprocessor's markers give") {
  CHECK_THROWS_WITH_AS(translate("# 7 \"a b.hip\"\n\n__shared__ int x = 1;"),
                       "a b.hip:8: error: a __shared__ variable cannot have an initializer",
                       TranslationError);
  for (const char* broken : {"k<<<1, 1>>(x);", "<<<1, 1>>>();", "k<<<(1", "__shared__ int x",
                             "extern __shared__ int x[4];", "asm(\"nop\");"}) {
    CAPTURE(broken);
    CHECK_THROWS_AS(translate(broken), TranslationError);
  }
}

TEST_CASE("assembly in a system header is the host's own") {
  CHECK_NOTHROW(translate("# 1 \"/usr/include/stdio.h\" 1 3 4\nint f() __asm__(\"g\");"));
}

}  // namespace
}  // namespace kstudy::emulator
