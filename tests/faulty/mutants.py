"""Makes the mutants of a variant: each barrier dropped, and each bound in device code moved by 1.

All mutants of a variant share one source, in which a number picks the mutant at run time. So a
variant is compiled once, not once a mutant. Number 0 changes nothing and is the control.
"""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

VARIANTS = Path(__file__).resolve().parents[2] / "variants"
GRID_LIMIT = "KSTUDY_MUTANT_GRID_LIMIT"  # an environment variable that lowers capped_grid's limit
HEADERS = VARIANTS.parent / "include/kstudy"
# The library's kernels, and the study whose `tuned` has their mutants.
LIBRARY = {
    "transpose": r"ops/(transpose|vector|tile)",
    "permute": r"ops/permute",
    "reduction": r"ops/reduce/flat",
    "axis_reduction": r"ops/reduce/(?!flat)",
}

# clang-format puts spaces around a comparison and none inside a template's brackets.
SITE = re.compile(r"__sync(?:threads|warp)\(\)(?=;)|__threadfence\(\)(?=;)|(?<= )[<>]=?(?= )")
COMPILE_TIME = re.compile(r"constexpr|static_assert|conditional_t|^\s*(#|template|requires)")
REGISTRATION = re.compile(r"^KSTUDY_VARIANT\((\w+), \w+,\s*([^,]+),(.*?\));$", re.M | re.S)

PRELUDE = f"""
#include <kstudy/variant.hpp>
#include <cstdlib>
static __constant__ int chosen_mutant;
#define MUTANT(number) (chosen_mutant == number)
static unsigned limited_grid(std::size_t blocks, std::size_t limit = 65535) {{
  const char* lower = std::getenv("{GRID_LIMIT}");
  return kstudy::capped_grid(blocks, lower ? std::atoi(lower) : limit);
}}
#undef KSTUDY_CONFIGURATION
#define KSTUDY_CONFIGURATION(...)
"""

LAUNCH = """
template <int Number>
static auto launch_mutant(const {problem}& p, kstudy::Gpu& gpu) -> decltype({launch}(p, gpu)) {{
  const int number = Number;
  kstudy::check(hipMemcpyToSymbol(HIP_SYMBOL(chosen_mutant), &number, sizeof number));
  {launch}(p, gpu);
}}
"""

F32_PROBLEMS = {
    "transpose": "kstudy::Transpose<float>",
    "permute": "kstudy::Permute<float>",
    "reduction": "kstudy::Reduction<float, kstudy::Sum>",
}


@dataclass(frozen=True)
class Mutant:
    variant: str  # such as "transpose/naive"
    number: int
    file: str  # relative to variants/, or to include/kstudy/
    line: int
    code: str  # the line as this mutant has it

    @property
    def name(self) -> str:
        return f"{self.variant.split('/')[1]}_mutant_{self.number}"

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code}"


def source_lines(path: Path, seen: set[Path]) -> Iterator[tuple[Path, int, str]]:
    """The lines of a file, with its own headers and the library's kernels in place."""
    seen.add(path)
    for number, line in enumerate(path.read_text().splitlines(), 1):
        own = re.match(r'#include "(.*)"', line)
        library = re.match(r"#include <kstudy/(ops/(?!runtime|shape|workspace).*)>", line)
        if include := own or library:
            header = ((path.parent if own else HEADERS) / include[1]).resolve()
            if header not in seen:
                yield from source_lines(header, seen)
        elif line != "#pragma once":
            yield path, number, line


def with_switches(variant: str) -> tuple[str, list[Mutant]]:
    lines = []
    mutants: list[Mutant] = []
    on_device = False
    depth = 0
    for path, number, commented in source_lines(VARIANTS / f"{variant}.hip", set()):
        line = commented.partition("//")[0].rstrip()
        file = str(path.relative_to(HEADERS if HEADERS in path.parents else VARIANTS))
        mutated = not file.startswith("ops/") or re.match(LIBRARY[variant.split("/")[0]], file)
        if mutated and not on_device and re.search("__global__|__device__", line):
            on_device, depth = not re.search("__host__|constexpr", line), 0
        pieces = []
        done = 0
        for site in SITE.finditer(line) if on_device and not COMPILE_TIME.search(line) else ():
            switch = f"MUTANT({len(mutants) + 1})"
            if site[0].startswith("__"):
                switched, shown = f"({switch} ? void() : {site[0]})", f"/* {site[0]} */"
            else:
                switched, shown = f"{site[0]} {switch} +", f"{site[0]} 1 +"
            code = (line[: site.start()] + shown + commented[site.end() :]).strip()
            mutants.append(Mutant(variant, len(mutants) + 1, file, number, code))
            pieces += [line[done : site.start()], switched]
            done = site.end()
        lines.append("".join(pieces) + line[done:])
        depth += line.count("{") - line.count("}")
        on_device &= depth > 0 or not line.endswith(("}", ";"))
    return re.sub(r"(kstudy::)?capped_grid\(", "limited_grid(", "\n".join(lines)), mutants


def numbers_on_emulator(source: str) -> set[int]:
    """Leaves out the sites that an #if keeps for a GPU."""
    command = ["g++", "-E", "-x", "c++", "-DKSTUDY_BACKEND_CPU", "-"]
    text = re.sub(r"^#include.*", "", source, flags=re.M)
    kept = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    return {int(number) for number in re.findall(r"MUTANT\((\d+)\)", kept)}


def write_mutants(variant: str, path: Path, f32_only: bool) -> list[Mutant]:
    """Writes a file for --with, and returns its mutants with the control first."""
    source, found = with_switches(variant)
    live = numbers_on_emulator(source)
    mutants = [Mutant(variant, 0, f"{variant}.hip", 0, "unchanged")]
    mutants += [mutant for mutant in found if mutant.number in live]

    def register(original: re.Match[str]) -> str:
        study, launch, rest = original.groups()
        problem = F32_PROBLEMS[study] if f32_only else "auto"
        return LAUNCH.format(problem=problem, launch=launch) + "\n".join(
            f"KSTUDY_VARIANT({study}, {m.name}, launch_mutant<{m.number}>,{rest};" for m in mutants
        )

    path.write_text(PRELUDE + REGISTRATION.sub(register, source) + "\n")
    return mutants
