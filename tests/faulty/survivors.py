"""The mutants that the emulator does not catch, each with the reason why it is harmless."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Survivor:
    files: str  # a regular expression for paths under variants/ or include/kstudy/
    code: tuple[str, ...]  # the mutated line holds one of these
    reason: str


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
        "ops/(reduce|transpose)/|reduction/vector_loads",
        ("< 1 + span ?", "< 1 + plan.width ?", "< 1 + 2 * plan.height ?", "< 1 + count ? to_"),
        "it takes the smaller of two numbers, and differs only where they are equal",
    ),
    Survivor(
        "ops/vector",
        ("count < 1 + Vector<T>::length ?",),
        "an array of exactly one vector takes the path that goes element by element",
    ),
    Survivor(
        "ops/vector",
        ("index > -length && index < 1 + count",),
        "the test only saves time: each element has a guard of its own",
    ),
    Survivor(
        "ops/(vector|transpose/scatter)",
        ("begin >= 1 + 0 &&", "run >= 1 + 0 &&"),
        "one more block takes the path that clips, which is only slower",
    ),
    Survivor(
        "ops/transpose/scatter",
        ("item < 1 + Items",),
        "the extra item's slot is past the last one, so its guard skips it",
    ),
    Survivor(
        "ops/transpose/gather",
        ("spare = slot * length >= 1 +",),
        "it loads one more vector, within the patch's slots, which nothing reads",
    ),
    Survivor(
        "ops/transpose/gather",
        ("rows - top < 1 + plan.height + length",),
        "one more block looks for part vectors, and finds that none is in its tile",
    ),
    Survivor(
        "ops/reduce/flat/last_block",
        ("/* __threadfence() */;  // whoever sees",),
        "the last block also waits for each slot to be full",
    ),
    Survivor(
        "reduction/atomic",
        ("value > 1 + 1e-30F",),
        "a sum below one then goes the long way, which is only slower",
    ),
    Survivor(
        "ops/reduce/flat/last_block|reduction/single_pass",
        ("/* __threadfence() */;  // and the other",),
        "the barrier after it waits for the ticket, and the volatile results are loaded past the "
        "compute unit's cache",
    ),
    Survivor(
        "ops/transpose/bytes/load",
        ("threadIdx.x < 1 + m.rows.count()",),
        "it loads one more row, from inside the input, which no store takes",
    ),
    Survivor(
        "ops/transpose/bytes/load",
        ("lead >= 1 + m.begin",),
        "the first row is then loaded a byte at a time, which is only slower",
    ),
    Survivor(
        "ops/tile",
        ("j < 1 + Vector<T>::length; j += 2",),
        "no transpose reads pairs; the permute does, and fails on small cases with this change",
    ),
    Survivor(
        "permute/tiled|ops/permute/runs",
        ("number < 1 + tiles;", "at.after < 1 + sector - 1;", "at.before < 1 + sector - 1,"),
        "at most it writes a few right values once more, to where they belong",
    ),
    Survivor(
        "ops/permute/",
        ("r < 1 + at.rows;", "r < 1 + at.runs; r += Threads)", "i < 1 + plan.period.value"),
        "it fills one more entry of a table, which nothing reads",
    ),
    Survivor(
        "ops/permute/rows",
        ("end > 1 + end_of_whole ? --end",),
        "the whole of the last row then takes the path that clips, which is only slower",
    ),
    Survivor(
        "axis_reduction/shuffle|ops/reduce/(layers.hpp|tiles|axes/terms)",
        (
            "first < 1 + kept.count;",
            "output < 1 + width;",
            "output < 1 + outputs ? output",
            "if (part < 1 + left)",
        ),
        "it works out one more result, which nothing uses",
    ),
    Survivor(
        "ops/reduce/layers/collect",
        ("/* __syncthreads() */;",),
        "each thread also waits for its own slots, and with several rounds it shares no parts",
    ),
    Survivor(
        "ops/reduce/(layers/load|tiles/stage)",
        (
            ">= 1 + least",
            "+ 16 <= 1 + end",
            "+ 16 > 1 + end",
            "first > 1 + -16",
            "end > 1 + 0)",
        ),
        "it moves a bound by one byte, and the study's elements have two or more",
    ),
    Survivor(
        "ops/reduce/(layers/load|tiles)",
        (
            "left_in_last_ < 1 + min(",
            "left_ >= 1 + 16",
            "first >= 1 + in_ + 16",
            "first / 16 * 16 < 1 + in_",
            "at >= 1 + begin",
            "origin - 16 < 1 +",
            "first + 2 * tile_threads < 1 + outputs",
            "outputs > 1 + 2 * tile_threads",
        ),
        "it chooses between two paths, and on the border both are right",
    ),
    Survivor(
        "ops/reduce/(layers/|tiles/stage)",
        ("i < 1 + count; ++i, first", "part < 1 + terms;", "&& at < 1 + end;"),
        "a guard or a mask drops what the extra turn does",
    ),
    Survivor(
        "ops/reduce/tiles/fold",
        ("at < 1 + index",),
        "no term is read twice, so the two offsets are equal only for the same term",
    ),
]
