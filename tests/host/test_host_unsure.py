"""An unsure flip at a live table: asked aloud, stored, resumed, exported and verified."""

import json

import pytest

from records import Table
from slapref.core.clock import SECOND
from slapref.core.observations import NO_CARD
from slapref.storage import journal, resuming

ANA, BEN = 2, 0  # their pads


def asked(scratch):
    table = Table(scratch).do("deal").hit(ANA).flip("7S")
    return table.lay("7S", 0, rival=NO_CARD).hit(BEN).wait(2)


def test_a_double_slap_takes_the_pile_that_was_in_doubt(tmp_path):
    table = asked(tmp_path)
    assert table.said[-1] == (
        "Stop! Look under the top card. Is there another one just the same? "
        "If the pile is yours, slap twice. Or play on."
    )
    assert table.hit(BEN).hit(BEN).said[-1] == "Double! Ben takes 2 cards."
    assert table.hands == [25, 27]
    table.host.close()


@pytest.mark.parametrize("every", [1, 1000])
def test_the_question_outlasts_a_crash_and_the_match_replays_alike(
    every, tmp_path, slapref, monkeypatch
):
    monkeypatch.setattr(resuming, "EVERY", every)
    first = asked(tmp_path)
    before = first.match
    first.crash()
    second = Table(tmp_path, 99 * SECOND).do("resume")
    assert (second.match.question, second.match.screen) == (before.question, before.screen)
    second.do("correct", words=list(before.screen.answers[1].words)).wait(1)
    assert second.said[-1].startswith("Slip Slap! Ben")
    second.host.close()

    (tmp_path / "m.txt").write_text(script := slapref("export", "last").out)
    assert "flip 7S or nothing" in script
    stored = map(json.loads, journal.read_match(journal.find_match("last")).bodies("call"))
    assert slapref("replay", "--json", tmp_path / "m.txt").lines[:-1] == [
        {name: call[name] for name in call if name not in ("said", "shown")} for call in stored
    ]
    slapref("export", "last", "--record", tmp_path / "m.slapref")
    assert slapref("verify", "--json", tmp_path / "m.slapref").lines[0]["verdict"] == "sound"
