"""Ways to run the built-in variants and read their results."""

import re
from typing import Any

import numpy as np

Json = dict[str, Any]

LADDER = {
    "naive",
    "static_shared",
    "dynamic_shared",
    "shuffle",
    "shuffle_2d",
    "unroll",
    "inline_asm",
    "tuned",
}
VARIANTS = {
    "transpose": LADDER | {"unpadded", "swizzled", "vectorized"},
    "permute": {"naive", "tiled", "tuned"},
    "reduction": LADDER | {"atomic", "vectorized", "single_pass"},
    "saxpy": {"naive", "grid_stride", "tuned"},
    "vector_add": {"naive", "grid_stride", "tuned"},
    "device_globals": {"symbol_address", "memcpy_to_symbol", "constant", "kernel_argument"},
    "streams": {"one_stream", "two_streams", "pipelined", "zero_copy"},
}


def variant_results(report: Json) -> list[Json]:
    """The results without the peers and the ceiling."""
    return [result for result in report["results"] if result["role"] == "variant"]


def passed(report: Json) -> set[str]:
    return {r["variant"] for r in variant_results(report) if r["status"] == "passed"}


def finding_kinds(report: Json, variant: str) -> set[str]:
    results = [r for r in report["results"] if r["variant"] == variant]
    return {finding["kind"] for result in results for finding in result["findings"]}


def only(*variants: str) -> list[str]:
    return [word for variant in variants for word in ("--variant", variant)]


def common_output(kstudy: Any, study: str, *args: object, array: Any = None) -> Any:
    """Runs one case, sees that every variant passes with the same bits, and returns those."""
    if array is not None:
        np.save(kstudy.folder / "in.npy", array)
        args += ("--input", "in.npy")
    report = kstudy.run(study, *args, "--no-timing", "--output", "out.npy")
    assert passed(report) >= VARIANTS[study]
    assert len({r["output_digest"] for r in variant_results(report)}) == 1
    return np.load(kstudy.folder / "out.npy")


def edited_copy(kstudy: Any, path: str, name: str, old: str, new: str) -> str:
    """Writes NAME.hip: the variant at `path`, renamed, with its first `old` replaced by `new`."""
    source = kstudy.source / path
    text = source.read_text()
    assert old in text
    text = text.replace(old, new, 1)
    text = re.sub(r"KSTUDY_CONFIGURATION.*\n", "", text)
    text = re.sub(r"(KSTUDY_VARIANT\(\w+, )\w+", rf"\g<1>{name}", text)
    for header in source.parent.glob("*.hpp"):
        (kstudy.folder / header.name).write_text(header.read_text())
    (kstudy.folder / f"{name}.hip").write_text(text)
    return f"{name}.hip"
