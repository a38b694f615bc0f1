"""The f32 mutants of some teaching variants, on small cases. mutate.py runs all the others."""

import mutate
import pytest


@pytest.mark.parametrize(
    "variant",
    [
        "transpose/static_shared",
        "transpose/shuffle_2d",
        "reduction/static_shared",
        "reduction/shuffle",
    ],
)
def test_each_mutant_is_caught_or_has_a_reason_to_survive(kstudy, variant):
    found = mutate.outcomes(kstudy.program, variant, kstudy.folder, quick=True)
    assert "caught" in found.values()
    assert [str(mutant) for mutant, outcome in found.items() if outcome == "unexplained"] == []
