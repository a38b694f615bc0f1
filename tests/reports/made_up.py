"""Builds reports with chosen numbers, so that a test knows the right answer beforehand."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def case(shape: Sequence[int] = (8192, 8192), dtype: str = "f32", **fields: Any) -> Json:
    usual = {"values": "random", "offset": 0, "wave": 32, "memory": "device", "cache": "cold"}
    made: Json = {"shape": list(shape), "dtype": dtype, **usual, **fields}
    words = ["x".join(map(str, shape)), dtype, made.get("op"), made["values"]]
    words += [f"offset{made['offset']}", f"wave{made['wave']}", made["memory"], made["cache"]]
    return {"id": "/".join(word for word in words if word), **made}


def timing(
    median_us: float, spread: float = 0.001, count: int = 25, moved_bytes: int = 2**29
) -> Json:
    """Samples that lie evenly from median * (1 - spread) to median * (1 + spread)."""
    samples = [round(median_us * (1 + spread * (2 * i / (count - 1) - 1)), 3) for i in range(count)]
    return {
        "median_us": median_us,
        "low_us": samples[count * 3 // 10],
        "high_us": samples[-1 - count * 3 // 10],
        "gb_per_s": round(moved_bytes / median_us / 1000, 2),
        "samples_us": samples,
    }


def result(variant: str, us: float | None = None, spread: float = 0.001, **fields: Any) -> Json:
    made: Json = {
        "study": "transpose",
        "variant": variant,
        "role": "variant",
        "description": f"The {variant} way",
        "case": case(),
        "status": "passed",
        "output_digest": "00000000000000aa",
        "findings": [],
        **fields,
    }
    if us is not None:
        made["timing"] = timing(us, spread, moved_bytes=8 * math.prod(made["case"]["shape"]))
    return made


def failure(
    variant: str,
    kind: str = "wrong_result",
    message: str = "out[1][2] is 7, expected 6",
    **fields: Any,
) -> Json:
    findings = [{"kind": kind, "message": message}]
    repeat = f"kstudy run transpose --variant {variant}"
    fields = {"status": "failed", "findings": findings, "repeat": repeat, **fields}
    return result(variant, **fields)


def report(results: list[Json], environment: Json | None = None, **fields: Any) -> Json:
    usual = {"backend": "nvidia", "device": "Made-up GPU", "commit": "abc1234"}
    return {
        "schema_version": 1,
        "environment": {**usual, **(environment or {})},
        "results": results,
        **fields,
    }


def ladder(**fields: Any) -> list[Json]:
    """One case: a ceiling of 100 us, and variants of 125, 200 and 500."""
    return [
        result("naive", 500, **fields),
        result("tiled", 200, **fields),
        result("tuned", 125, **fields),
        result("copy", 100, role="ceiling", **fields),
    ]


def save(kstudy: Any, content: Json, name: str = "saved.json") -> Path:
    path: Path = kstudy.folder / name
    path.write_text(json.dumps(content))
    return path
