"""A seeded set of small CUDA kernels, with inputs, on which a GPU and the emulator should agree."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

import numpy as np
from numpy.typing import NDArray

THREADS = 1024


@dataclass(frozen=True)
class Kernel:
    family: str
    name: str
    types: str  # of the result d, then of the inputs a, b and c
    body: str


# For each type: how C++ spells it, PTX's class of register, and NumPy's type for one number.
TYPES = {
    "s16": ("short", "h", "i2"),
    "u16": ("unsigned short", "h", "u2"),
    "s32": ("int", "r", "i4"),
    "u32": ("unsigned", "r", "u4"),
    "s64": ("long long", "l", "i8"),
    "u64": ("unsigned long long", "l", "u8"),
    "f16": ("unsigned short", "h", "f2"),
    "bf16": ("unsigned short", "h", "u2"),
    "f16x2": ("unsigned", "r", "f2"),
    "bf16x2": ("unsigned", "r", "u2"),
    "f32": ("float", "f", "f4"),
    "f64": ("double", "d", "f8"),
}
INTEGERS = ["s32", "u32", "s64", "u64"]
ROUNDINGS = ["rn", "rz", "ru", "rd"]


def inputs(kind: str, generator: np.random.Generator) -> NDArray[np.uint64]:
    """The bits of THREADS values: a third each are edge cases, small numbers and any bits."""
    if kind.endswith("x2"):
        return inputs(kind[:-2], generator) | inputs(kind[:-2], generator) << np.uint64(16)
    if kind == "bf16":
        return inputs("f32", generator) >> np.uint64(16)
    dtype = np.dtype(TYPES[kind][2])
    bits = f"u{dtype.itemsize}"
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        sizes = [0, 0.5, 1, 1.5, 2.5, 2**15, 2**31, 2**32, 2**63, np.inf, np.nan]
        sizes += [float(x) for x in (limits.max, limits.tiny, limits.tiny / 4, limits.eps)]
        with np.errstate(over="ignore"):
            edges = np.array(sizes + [-size for size in sizes]).astype(dtype).view(bits)
        small = generator.normal(0, 4, THREADS).astype(dtype).view(bits)
    else:
        powers = [2**n + step for n in (0, 7, 8, 15, 23, 24, 31, 32, 63) for step in (-1, 0)]
        edges = np.array([n % 2**64 for p in powers for n in (p, -p)], np.uint64).astype(bits)
        small = generator.integers(-8, 70, THREADS).astype(bits)
    anything = generator.integers(0, 2**64, THREADS, np.uint64).astype(bits)
    choices = [generator.choice(edges, THREADS), small, anything]
    return np.array(np.choose(generator.integers(0, 3, THREADS), choices), np.uint64)


def formulas(family: str, types: str, expressions: str) -> Iterator[Kernel]:
    """`expressions` are separated by semicolons. A single type is that of d, a, b and c."""
    for text in map(str.strip, expressions.split(";")):
        all_types = types if " " in types else " ".join([types] * 4)
        yield Kernel(family, f"{text} ({types})", all_types, f"d = {text};")


def tree(random: Random, forms: list[str], depth: int) -> str:
    if depth == 0:
        return random.choice("abc")
    return random.choice(forms).format(*(tree(random, forms, depth - 1) for _ in range(3)))


# Each is defined for all unsigned values.
INTEGER_FORMS = [f"({{0}} {sign} {{1}})" for sign in "+-*&|^"] + [
    "({0} / ({1} | 1))",
    "({0} % ({1} | 1))",
    "({0} << ({1} & 31))",
    "({0} >> ({1} & 31))",
    "({0} < {1} ? {2} : ~a)",
    "decltype(a)(int({0}) >> ({1} & 31))",
    "decltype(a)(int({0}) / int({1} % 99 + 1))",
    "decltype(a)(short({0}))",
]


def integer_kernels(random: Random) -> Iterator[Kernel]:
    for number, kind in product(range(20), ["u32", "u64"]):
        body = f"d = {tree(random, INTEGER_FORMS, 3)};"
        yield Kernel("integers", f"expression {number} ({kind})", f"{kind} " * 4, body)
    yield from formulas(
        "integers",
        "u32",
        """__popc(a); __clz(a); __ffs(a); __brev(a); __byte_perm(a, b, c); __mul24(a, b);
        __umul24(a, b); __mulhi(a, b); __umulhi(a, b); __sad(a, b, c); __usad(a, b, c);
        __hadd(int(a), int(b)); __urhadd(a, b); __funnelshift_l(a, b, c); __funnelshift_rc(a, b, c);
        __dp4a(a, b, c); __dp4a(int(a), int(b), int(c))""",
    )
    yield from formulas(
        "integers", "u64", "__popcll(a); __clzll(a); __brevll(a); __mul64hi(a, b); __umul64hi(a, b)"
    )


def float_kernels(random: Random) -> Iterator[Kernel]:
    for kind, f, unit in [("f32", "f", "f"), ("f64", "", "d")]:
        yield from formulas(
            "floats",
            kind,
            f"""a + b; a - b; a * b; a / b; a * b + c; c - a * b; fma{f}(a, b, c); sqrt{f}(a);
            fmin{f}(a, b); fmax{f}(a, b); fmod{f}(a, b); remainder{f}(a, b); floor{f}(a);
            ceil{f}(a); rint{f}(a); round{f}(a); fdim{f}(a, b); nextafter{f}(a, b)""",
        )
        for r in ROUNDINGS:
            yield from formulas(
                "floats",
                kind,
                f"""__{unit}add_{r}(a, b); __{unit}mul_{r}(a, b); __{unit}div_{r}(a, b);
                __{unit}sqrt_{r}(a); __{unit}rcp_{r}(a); __fma{f}_{r}(a, b, c)""",
            )
        forms = [f"({{0}} {sign} {{1}})" for sign in "+-**/"]
        for number in range(10):
            body = f"d = {tree(random, forms, 3)};"
            yield Kernel("fused expressions", f"expression {number} ({kind})", f"{kind} " * 4, body)
        names = "exp exp2 expm1 log log2 log1p sin cos tan atan tanh erf cbrt rsqrt".split()
        calls = [f"{name}{f}(a)" for name in names] + [f"pow{f}(a, b)", f"atan2{f}(a, b)"]
        yield from formulas("math functions", kind, ";".join(calls))
    yield from formulas("floats", "f32", "__saturatef(a)")
    yield from formulas("math functions", "f32", "__expf(a); __logf(a); __fdividef(a, b)")


def conversion_kernels() -> Iterator[Kernel]:
    for to, source in product(["s16", *INTEGERS, "f32", "f64"], [*INTEGERS, "f32", "f64"]):
        if to != source and "f" in to + source:
            yield from formulas("conversions", f"{to} {source}", "a")
    words = {"s32": "int", "u32": "uint", "s64": "ll", "u64": "ull"}
    for (kind, word), r in product(words.items(), ROUNDINGS):
        yield from formulas("conversions", f"{kind} f32", f"__float2{word}_{r}(a)")
        yield from formulas("conversions", f"{kind} f64", f"__double2{word}_{r}(a)")
        yield from formulas("conversions", f"f32 {kind}", f"__{word}2float_{r}(a)")
    for r in ROUNDINGS:
        yield from formulas("conversions", "f32 f64", f"__double2float_{r}(a)")


def half_kernels() -> Iterator[Kernel]:
    for kind, word in [("f16", "half"), ("bf16", "bfloat16")]:
        load = "auto x = {0}(a), y = {0}(b), z = {0}(c); ".format(f"__ushort_as_{word}")
        calls = [f"__h{name}(x, y)" for name in "add sub mul div min max add_sat max_nan".split()]
        for call in [*calls, "__hfma(x, y, z)", "__hfma_relu(x, y, z)", "__hlt(x, y) ? x : z"]:
            body = f"{load}d = __{word}_as_ushort({call});"
            yield Kernel("halves", f"{call} ({kind})", f"{kind} " * 4, body)
        for r in ROUNDINGS:
            for source, name in [("f32", "float"), ("s32", "int")]:
                call = f"__{word}_as_ushort(__{name}2{word}_{r}(a))"
                yield from formulas("halves", f"{kind} {source}", call)
            yield from formulas("halves", f"s32 {kind}", f"__{word}2int_{r}(__ushort_as_{word}(a))")
        yield from formulas("halves", f"{kind} f64", f"__{word}_as_ushort(__double2{word}(a))")


def lane_kernels() -> Iterator[Kernel]:
    for mode, width, kind in product(["", "_up", "_down", "_xor"], [2, 8, 32], ["u32", "f64"]):
        call = f"__shfl{mode}_sync(~0U, a, b, {width})"
        yield from formulas("shuffles and votes", f"{kind} {kind} u32", call)
    yield from formulas(
        "shuffles and votes",
        "u32",
        """__ballot_sync(~0U, a < b); __any_sync(~0U, a == b); __all_sync(~0U, a != b);
        __match_any_sync(~0U, a & 7); __reduce_add_sync(~0U, a); __reduce_min_sync(~0U, int(a));
        __reduce_xor_sync(__match_any_sync(~0U, b % 3), a); __syncthreads_count(a > b)""",
    )


def atomic_kernels() -> Iterator[Kernel]:
    """Threads share a cell only where their order cannot change the result."""
    shared = [("Add Min Max And Or Xor", kind) for kind in ["s32", "u32", "u64"]]
    own = [("Sub Inc Dec Exch", "u32"), ("Add", "f32"), ("Add", "f64")]
    for (names, kind), space in product(shared + own, ["global", "shared"]):
        for name in names.split():
            cells = "(decltype(d)*)scratch + i - t" if space == "global" else "tile"
            target = "t" if (names, kind) in own else "unsigned(c) % 256"
            body = f"""__shared__ decltype(d) tile[256]; auto* cells = {cells}; cells[t] = a;
              __syncthreads(); atomic{name}(cells + {target}, b); __syncthreads(); d = cells[t];"""
            types = f"{kind} {kind} {kind} u32"
            yield Kernel("atomics", f"atomic{name} ({kind}, {space})", types, body)


def statements(random: Random, depth: int, in_loop: bool) -> str:
    def one() -> str:
        value, test = (tree(random, INTEGER_FORMS, 1) for _ in range(2))
        target = random.choice("abc")
        form = random.randrange(4 if depth else 2)
        if form == 0 or (form == 1 and not in_loop):
            return f"{target} += {value}; d = d * 31 + {target};"
        if form == 1:
            return f"if ({test} % 3 == 0) {random.choice(['break', 'continue'])};"
        if form == 2:
            then, otherwise = (statements(random, depth - 1, in_loop) for _ in range(2))
            return f"if ({test} & 4) {{ {then} }} else {{ {otherwise} }}"
        return f"for (int n = {test} % 6; n > 0; --n) {{ {statements(random, depth - 1, True)} }}"

    return " ".join(one() for _ in range(3))


def loop_kernels(random: Random) -> Iterator[Kernel]:
    for number in range(30):
        parts = [statements(random, 2, False) for _ in range(3)]
        body = " d += __shfl_xor_sync(~0U, d, 1 + c % 31); ".join(parts)
        yield Kernel("divergent loops", f"program {number}", "u32 " * 4, body)


# Mnemonics, in which a|b is a choice, and the operands' types. T is the mnemonic's last type.
EXACT_PTX = """
    add|sub|min|max.s16|u32|s64 T T T; add|sub.sat.s32 T T T; abs|neg.s16|s32|s64 T T
    mul.lo|hi.s16|s32|u32|s64|u64 T T T; mad.lo|hi.s32|u64 T T T T; mad.hi.sat.s32 T T T T
    mul.wide.s32|u32 u64 T T; mad.wide.s16|u16 u32 T T u32; sad.s32|u32|s64 T T T T
    mul24.lo|hi.s32|u32 T T T; mad24.lo|hi.s32|u32 T T T T
    dp4a.s32|u32.s32|u32 T T T T; dp2a.lo|hi.s32|u32.s32|u32 T T T T
    popc|clz.b32|b64 u32 T; brev|not|cnot.b32|b64 T T; bfind.|shiftamt.s32|u32|s64|u64 u32 T
    shl.b16|b32|b64 T T u32; shr.s16|s32|u32|s64|u64 T T u32; shf.l|r.wrap|clamp.b32 T T T T
    bfe.s32|u32 T T T T; bmsk.wrap|clamp.b32 T T T; szext.wrap|clamp.s32|u32 T T T
    prmt.b32.|f4e|b4e|rc8|ecl|ecr|rc16 u32 u32 u32 u32; slct.u32.s32|f32 u32 u32 u32 T
    set.eq|lt|ge.u32|f32.s32|u64 u32 T T; set.ne|le|gtu|neu|num|nan.|ftz.u32.f32 u32 T T
    add|sub|mul.rn|rz|rm|rp.|ftz.f32 T T T; add|mul.sat.f32 T T T; add|mul|div.rz|rp.f64 T T T
    fma.rn|rz|rm|rp.|ftz.|sat.f32 T T T T; fma.rn|rm.f64 T T T T; div.rn|rm.|ftz.f32 T T T
    rcp|sqrt.rn|rz|rp.f32|f64 T T; min|max.|ftz.|NaN.f32 T T T; min|max|copysign.f64 T T T
    abs|neg.|ftz.f32|f16x2 T T; add|sub|mul.|ftz.|sat.f16|f16x2 T T T
    fma.rn.|relu.f16|f16x2|bf16|bf16x2 T T T T; min|max.|NaN.f16x2|bf16x2 T T T
    set.lt|geu.f16x2.f16x2 T T T; cvt.rn|rz.|relu.f16x2.f32 f16x2 T T
    cvt.rn|rz.|relu.bf16x2.f32 bf16x2 T T; cvt.rna.tf32.f32 u32 T
    cvt.rni|rzi|rmi|rpi.s8|u16|s32|u32.f16|f32|f64 u32 T; cvt.rni|rzi.s64|u64.f16|f32|f64 u64 T
    cvt.rmi|rpi.ftz.s32.f32 s32 T; cvt.rni|rzi|rmi|rpi.|ftz.f32.f32 T T; cvt.sat.f32.f32 T T
    cvt.rn|rz|rm|rp.f32.s32|u64|f64 f32 T; cvt.rn|rz|rm|rp.f16.s32|f32|f64 f16 T
    cvt.rz|rp.f64.s64|u64 f64 T; cvt.f32.f16 f32 T; cvt.|ftz.f64.f32 f64 T
    cvt.sat.s8|u8|s16|u16.s32|u32|s64|u64 u32 T; cvt.sat.u32.s32|s64 u32 T
    cvt.sat.s64.u64 s64 T; cvt.sat.u64.s32|s64 u64 T; cvt.u64|s64.s16|u16|s32 u64 T
"""
APPROXIMATE_PTX = """
    rcp|sqrt|rsqrt|ex2|lg2.approx.|ftz.f32 T T; tanh.approx.f32 T T; div.approx|full.f32 T T T
"""
# Whole statements on 32-bit operands.
PTX_SEQUENCES = [
    "add.cc.u32 %0, %1, %2; addc.cc.u32 %0, %0, %3; addc.u32 %0, %0, 0;",
    "sub.cc.u32 %0, %1, %2; subc.cc.u32 %0, %0, %3; subc.u32 %0, %0, 0;",
    "mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.u32 %0, %1, %2, %0;",
    "bfi.b32 %0, %1, %2, %3, %1;",
    *(f"lop3.b32 %0, %1, %2, %3, {table};" for table in (0x1E, 0x96, 0xCA, 0xE8)),
    *(
        f"{{.reg .pred p; shfl.sync.{mode}.b32 %0|p, %1, %2, %3, -1; @!p not.b32 %0, %0;}}"
        for mode in ("up", "down", "bfly", "idx")
    ),
    *(
        f"{{.reg .pred p; testp.{kind}.f32 p, %1; selp.u32 %0, 1, 0, p;}}"
        for kind in "finite infinite number notanumber normal subnormal".split()
    ),
]


def ptx_kernel(family: str, name: str, text: str, types: list[str]) -> Kernel:
    sources = ", ".join(f'"{TYPES[kind][1]}"({"abc"[n]})' for n, kind in enumerate(types[1:]))
    body = f'asm volatile("{text}" : "={TYPES[types[0]][1]}"(d) : {sources});'
    return Kernel(family, name, " ".join(types), body)


def ptx_kernels(family: str, table: str) -> Iterator[Kernel]:
    for pattern, *kinds in map(str.split, table.strip().replace("\n", ";").split(";")):
        for words in product(*(word.split("|") for word in pattern.split("."))):
            mnemonic = ".".join(filter(None, words))
            last = "u" + words[-1][1:] if words[-1] in ("b16", "b32", "b64") else words[-1]
            operands = ", ".join(f"%{i}" for i in range(len(kinds)))
            types = [last if kind == "T" else kind for kind in kinds]
            yield ptx_kernel(family, mnemonic, f"{mnemonic} {operands};", types)


def kernels(seed: int) -> list[Kernel]:
    random = Random(seed)
    return [
        *integer_kernels(random),
        *float_kernels(random),
        *conversion_kernels(),
        *half_kernels(),
        *lane_kernels(),
        *atomic_kernels(),
        *loop_kernels(random),
        *ptx_kernels("PTX", EXACT_PTX),
        *(ptx_kernel("PTX", text, text, ["u32"] * 4) for text in PTX_SEQUENCES),
        *ptx_kernels("approximate PTX", APPROXIMATE_PTX),
    ]


PROGRAM = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>
#include <cstring>
using Word = unsigned long long;
constexpr unsigned threads = %d;
template <class T> __device__ T from(Word word) { T x; memcpy(&x, &word, sizeof x); return x; }
%s
int main() {
  static Word words[3 * threads];
  Word *in, *out, *scratch;
  cudaMalloc(&in, sizeof words);
  cudaMalloc(&out, 8 * threads);
  cudaMalloc(&scratch, 8 * threads);
  void (*kernels[])(Word*, Word*, Word*) = {%s};
  for (auto kernel : kernels) {
    if (fread(words, sizeof words, 1, stdin) != 1) return 1;
    cudaMemcpy(in, words, sizeof words, cudaMemcpyHostToDevice);
    kernel<<<threads / 256, 256>>>(out, in, scratch);
    cudaMemcpy(words, out, 8 * threads, cudaMemcpyDeviceToHost);
    if (cudaGetLastError() != cudaSuccess) return fputs("a CUDA call failed\\n", stderr), 1;
    fwrite(words, 8, threads, stdout);
  }
  cudaFree(in), cudaFree(out), cudaFree(scratch);
}
"""


def program(batch: list[Kernel]) -> str:
    """For each kernel it reads a, b and c as 64-bit words from its input, and writes d likewise."""
    definitions = []
    for number, kernel in enumerate(batch):
        result, *sources = (TYPES[kind][0] for kind in kernel.types.split())
        loads = "".join(
            f"[[maybe_unused]] auto {'abc'[n]} = from<{kind}>(in[{n} * threads + i]); "
            for n, kind in enumerate(sources)
        )
        definitions.append(f"""__global__ void k{number}(Word* out, Word* in, Word* scratch) {{
  const unsigned t = threadIdx.x, i = blockIdx.x * 256 + t;
  {loads}{result} d = 0;
  {kernel.body}
  Word word = 0; memcpy(&word, &d, sizeof d); out[i] = word;
}}""")
    names = ", ".join(f"k{number}" for number in range(len(batch)))
    return PROGRAM % (THREADS, "\n".join(definitions), names)


def numbers(words: NDArray[np.uint64], kind: str) -> NDArray[np.generic]:
    """What the words hold, a row for each. NumPy has no bfloat16, so that becomes a float32."""
    dtype = np.dtype(TYPES[kind][2])
    count = 2 if kind.endswith("x2") else 1
    values = words.view(dtype).reshape(len(words), -1)[:, :count]
    return (values.astype("u4") << 16).view("f4") if kind.startswith("bf") else values
