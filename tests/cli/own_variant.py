"""A user's small transpose, with places for a test to put its own code."""

from pathlib import Path
from typing import Any

TINY = ["transpose", "--shape", "3x5", "--no-timing"]

VARIANT = """#include <kstudy/transpose.hpp>
#include <csignal>
#include <unistd.h>
{top}
namespace {{
__global__ void turn(float* out, const float* in, int rows, int cols) {{
  for (int i = 0; i < rows * cols; ++i) out[i % cols * rows + i / cols] = in[i] + ({error});
}}
void launch(const kstudy::Transpose<float>& p, kstudy::Gpu&) {{
  {before}
  turn<<<1, 1>>>(p.out, p.in, p.rows, p.cols);
}}
}}
KSTUDY_VARIANT(transpose, {name}, launch, "Mine");
"""


def write(
    kstudy: Any,
    name: str = "mine",
    *,
    file: str = "",
    top: str = "",
    before: str = "",
    error: str = "0",
) -> Path:
    path: Path = kstudy.folder / (file or f"{name}.hip")
    path.write_text(VARIANT.format(name=name, top=top, before=before, error=error))
    return path
