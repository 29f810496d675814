"""The Pi camera's exposure and focus, on a simulated camera. benchmarks/exposure.py is longer."""

import shutil
from contextlib import closing
from functools import partial

import numpy as np
import pytest

import exposure
from fake_picamera2 import PIS, FakePicamera2
from filming import BELOW, LEFT, card, flip
from slapref.core.clock import SECOND
from slapref.core.observations import Clear, Flip, Named
from slapref.simulator import moves
from slapref.vision.advice import advice
from slapref.vision.decks.catalog import PRINTED
from slapref.vision.messages import Racing, WatchConfig
from slapref.vision.worker import VisionWorker, metered

METRES = 0.3
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler-utils")


class Evening:
    """Films a script on a table, in a light that is multiplied at some moment."""

    def __init__(self, table, script, seconds, light=(1, 0), race=(0, 0)):
        stage = exposure.stage_of(table, np.random.default_rng(0), (480, 400))
        scene = moves.filmed(stage, [*script, (seconds, lambda _: iter(()))], linger=0)
        self.fake = FakePicamera2(PIS["Pi 5"], scene, exposure.lighting(500, *light), METRES)
        self.seen, self.paper = [], {}
        with (
            exposure.pi_camera(self.fake) as frames,
            closing(VisionWorker(WatchConfig(PRINTED))) as worker,
        ):
            for report in worker.reports(map(self._noted, frames)):
                self.seen += [(type(o), getattr(o, "card", None)) for o in report.observations]
                worker.obey(Racing(race[0] * SECOND <= report.t < race[1] * SECOND))

    def _noted(self, frame):
        self.last = frame
        self.paper[round(frame.t / SECOND, 1)] = np.percentile(frame.picture[160:240, 200:280], 95)
        return frame

    def asked(self, since, until=99, control=None):
        """Return when controls were set."""
        times = (t / SECOND for t, controls in self.fake.asked if control in (None, *controls))
        return [t for t in times if since <= t < until]


def hand(t, seconds):
    def rest(_):
        yield from LEFT.reach(0.6)
        yield from LEFT.stay(0.6, seconds)
        yield from LEFT.leave(0.6)

    return t, rest


@needs_poppler
@pytest.mark.parametrize(
    ("pi", "table", "light", "piles"),
    [
        ("Pi 5", "dark cloth", "steady", 1),
        ("Pi 5", "dark cloth", "doubles", 2),
        ("Pi 4", "white", "halves", 1),
    ],
)
def test_the_printed_deck_is_read_from_its_first_card(pi, table, light, piles):
    assert exposure.Trial(pi, table, light, 0, 5, piles).run() == {"right": 5}


@pytest.mark.parametrize(("table", "times"), [("dark cloth", 8), ("white", 1 / 8)])
def test_a_lamp_is_made_up_for_and_is_neither_a_flip_nor_a_pick_up(table, times):
    evening = Evening(table, [flip(1.5, "egg")], 5, light=(times, 3))
    assert evening.seen == [(Flip, "egg")]
    assert not 150 < evening.paper[3.0] < 245
    assert 150 < evening.paper[4.9] < 245


def test_a_card_that_lands_burnt_out_is_named_even_though_it_may_be_a_race():
    evening = Evening("black", [flip(1.5, "egg")], 4, light=(5, 1.6), race=(1.6, 9))
    assert evening.seen == [(Flip, None), (Named, "egg")]


def test_nothing_is_changed_during_a_race():
    evening = Evening("wood", [flip(1.5, "egg")], 5, light=(8, 2.5), race=(1.8, 4))
    assert evening.asked(1.8, 4) == []
    assert evening.asked(4, control="AnalogueGain")


def test_a_hand_that_rests_on_the_pile_is_not_metered():
    evening = Evening("wood", [flip(1.5, "egg"), hand(3, 1.5)], 5.5)
    assert evening.asked(3, control="AnalogueGain") == []


def test_a_bare_table_is_kept_ready_for_the_next_pile():
    script = [flip(1.5, "egg"), (3, partial(moves.pick_up, arm=BELOW)), flip(6.5, "jam")]
    evening = Evening("black", script, 7.5, light=(4, 5))
    assert evening.asked(3, 5, "AnalogueGain") == []
    assert 150 < evening.paper[7.1] < 245
    assert evening.seen[-2:] == [(Clear, None), (Flip, "jam")]


def test_a_card_that_lay_there_from_the_start_is_metered_for_a_check_of_the_camera():
    stage = exposure.stage_of("dark cloth", np.random.default_rng(0))
    stage.cards.append(card("egg"))
    fake = FakePicamera2(PIS["Pi 5"], moves.filmed(stage, [], 5), lambda _: 500, METRES)
    with exposure.pi_camera(fake) as frames:
        before, after = next(frames), next(metered(frames, None))
    assert "glare" in advice(before.picture[160:320, 280:440], None)
    assert advice(after.picture[160:320, 280:440], None) == ["no-card"]


def test_it_focuses_once_a_card_lies_still_and_then_leaves_the_lens_alone():
    evening = Evening("dark cloth", [flip(1.5, "egg"), flip(5.5, "jam")], 8)
    begun, held = evening.asked(1, control="AfMode")
    assert 2.5 < begun < held < 5.5
    assert evening.fake.lens == pytest.approx(1 / METRES, abs=0.1)
    assert evening.seen == [(Flip, "egg"), (Flip, "jam")]


@pytest.mark.parametrize(("times", "troubles"), [(1, []), (0.01, ["dark"])])
def test_a_bare_table_is_called_dark_only_if_the_camera_can_do_no_more(times, troubles):
    frame = Evening("wood", [], 2, light=(times, 0)).last
    assert advice(frame.picture, None, frame.settings) == [*troubles, "no-card"]
