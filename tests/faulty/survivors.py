"""The mutants that the emulator does not catch, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Survivor:
    files: str  # a regular expression for paths under variants/
    code: tuple[str, ...]  # the mutated line holds one of these
    reason: str
    outcome: str = "harmless"


SURVIVORS: list[Survivor] = []
