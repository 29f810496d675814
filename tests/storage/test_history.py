"""What the page is told of a stored match."""

import pytest

from past_matches import store
from slapref.storage import history, journal


@pytest.mark.parametrize(
    ("windows", "tie_ms"), [("0.5 tie-windows 30 40 90", 40), ("3 tie-windows 30 40 90", 5)]
)
def test_a_photo_finish_has_the_tie_window_that_held_for_its_best_two(windows, tie_ms):
    path = store({"Ana": 400, "Ben": 500, "Cy": 600}, 1, header=["set tie_ms=5", windows])
    assert history.photo_finish(journal.read_match(path), 2.4).tie_ms == tie_ms


def test_a_slap_from_before_the_card_landed_is_no_reaction():
    path = store({"Ana": -50, "Ben": 500}, 1, header=["set lead_ms=200"])
    ana, ben = history.summary(journal.read_match(path)).players
    assert (ana.races, ana.best_ms, ben.races, ben.best_ms) == (1, None, 0, pytest.approx(500))
