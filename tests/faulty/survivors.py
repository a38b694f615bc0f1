"""The mutants that the emulator does not catch, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Survivor:
    files: str  # a regular expression for paths under variants/
    code: tuple[str, ...]  # the mutated line holds one of these
    reason: str
    outcome: str = "harmless"  # or "missed": a real fault that the emulator cannot see


SURVIVORS = [
    Survivor(
        "transpose/|streams/",
        ("top < 1 + rows; top +=", "left < 1 + cols;"),
        "the extra tile lies past the edge, and each access in it has a guard of its own",
    ),
    Survivor(
        "reduction/",
        ("tile < 1 + count; tile +=",),
        "the extra tile is empty, so the loop over its elements never starts",
    ),
    Survivor(
        "reduction/tuned/|transpose/tuned/",
        ("< 1 + span ?", "< 1 + plan.width ?", "< 1 + 2 * plan.height ?"),
        "it takes the smaller of two numbers, and differs only where they are equal",
    ),
    Survivor(
        "transpose/tuned/vector",
        ("count < 1 + Vector<T>::length ?",),
        "an array of exactly one vector takes the path that goes element by element",
    ),
    Survivor(
        "transpose/tuned/vector",
        ("index > -length && index < 1 + count",),
        "the test only saves time: each element has a guard of its own",
    ),
    Survivor(
        "transpose/tuned/(gather|scatter)",
        ("item < 1 + Items",),
        "the extra item's slot is past the last one, so its guard skips it",
    ),
    Survivor(
        "transpose/tuned/(gather|scatter)",
        ("slot < 1 + plan.slots", "i < 1 + loads"),
        "it moves one more vector, clipped to the input and inside the tile, which nothing reads",
    ),
    Survivor(
        "transpose/tuned/gather",
        ("rows - top < 1 + plan.height + length",),
        "one more block looks for part vectors, and finds that none is in its tile",
    ),
    Survivor(
        "reduction/tuned/last_block",
        ("/* __threadfence() */;  // and the other",),
        "the emulator asks for the fence before a counter's atomic, but not for the one after it",
        outcome="missed",
    ),
    Survivor(
        "transpose/(shuffle|inline_asm|tuned/bytes)|reduction/tuned/thread|(saxpy|vector_add)/tuned",
        (
            "< 1 + patch;",
            "i < 1 + items;",
            "item < 1 + Items;",
            "item < 1 + items;",
            "e < 1 + Pack<T>::size;",
        ),
        "it overruns an array of the thread's own, and the emulator does not watch those",
        outcome="missed",
    ),
    Survivor(
        "transpose/tuned/bytes",
        ("row = i < 1 + 4 ?", "col = (i < 1 + 4 ?"),
        "the byte that it no longer mends is the fourth from the end, and a part word has three",
    ),
    Survivor(
        "transpose/tuned/bytes",
        ("if (i < 1 + 8 &&", "i < 1 + 8 * at.width", "at.end_row < 1 + height + 4"),
        "the extra thread or block looks for an element at the edge, and its guards find none",
    ),
    Survivor(
        "transpose/tuned/bytes",
        ("row < 1 + at.height && col >= 0", "col < 1 + 32; col += groups"),
        "it writes a few right values once more, to where they belong",
    ),
    Survivor(
        "transpose/tuned/bytes",
        ("col >= 0 && col < 1 + at.width",),
        "it goes wrong only from about 4,000 columns on, which is too wide for the `check` suite",
        outcome="missed",
    ),
]
