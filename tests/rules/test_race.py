"""The one slap race, through both engines."""

from pathlib import Path

import pytest

from notation import printed
from slapref.notation.script import parse_script
from slapref.rules.deal import replay

RACE_AT_3 = {
    "slamwich": ["1 flip egg", "3 flip egg"],
    "slam": ["1 spit 5H 9C 2D", "2 play Ana 1 6H", "3 stuck"],
}
either_engine = pytest.mark.parametrize("game", RACE_AT_3)


def raced(game, slaps, head_starts="0 0 0"):
    """Return the calls that decide a race, each as its kind or question, and its players."""
    header = [f"game {game}", "players Ana Ben Cy", "hands 16 16 16", f"head_start {head_starts}"]
    script = parse_script([*header, *RACE_AT_3[game], *slaps.split("|")], "test")
    state, calls = replay(script.deal, script.observations)
    return [
        (line["reason"] if line["call"] == "ask" else line["call"], *people(line))
        for line in printed(script.deal, calls, state.table)
        if line["call"] in ("pile", "tie", "ask")
    ]


def people(line):
    return line.get("players", [line["player"]] if "player" in line else [])


@either_engine
@pytest.mark.parametrize(
    ("slaps", "head_starts", "first"),
    [
        ("4 slap Ana | 4.004 slap Ben", "0 0 0", ("pile", "Ana")),
        ("4 slap Ana | 4.003 slap Ben", "0 0 0", ("tie", "Ana", "Ben")),
        ("4 slap Ana | 4.03 echo Ben", "0 0 0", ("pile", "Ana")),
        ("4 slap Ana | 4.03 slap Ben", "0 100 0", ("pile", "Ben")),
        ("4 slap Ana | 4.1 slap Ben", "0 100 0", ("tie", "Ana", "Ben")),
        ("4 slap Ana | 4.03 echo Ben", "0 100 0", ("crosstalk", "Ben")),
        ("2.8 slap Ana | 3.05 slap Ana | 3.1 echo Ben", "0 0 0", ("crosstalk", "Ben")),
        ("2.8 slap Ben | 3.05 slap Ben | 3.2 slap Ana", "0 0 0", ("pile", "Ana")),
        # Drumming earns no rest while the race waits out a head start.
        ("2.85 slap Ben | 3.05 slap Ana | 3.1 slap Ben | 3.3 slap Ben", "0 400 0", ("pile", "Ana")),
    ],
)
def test_both_engines_decide_a_race_alike(game, slaps, head_starts, first):
    assert raced(game, slaps, head_starts)[0] == first


def test_an_echo_with_a_head_start_takes_no_pile_in_slam(slapref):
    *calls, state = slapref(
        "replay", "--json", Path(__file__).with_name("scripts") / "slam-echo.txt"
    ).lines
    assert [(call["call"], call["reason"]) for call in calls[-1:]] == [("ask", "crosstalk")]
    assert state["pile"] == 19


SHAKEN = "4 slap Ana | 4.03 echo Ben"


@pytest.mark.parametrize(
    ("answer", "winner"),
    [("9 award Ana 2", "Ana"), ("9 award Ben 2", "Ben"), ("9 dismiss | 10 slap Cy", "Cy")],
)
def test_a_doubted_slam_waits_for_its_answer(answer, winner):
    calls = raced("slam", f"{SHAKEN} | 6 slap Cy | {answer}", "0 100 0")
    assert calls[:2] == [("crosstalk", "Ben"), ("pile", winner)]
    assert sorted(player for _, player in calls[1:]) == ["Ana", "Ben", "Cy"]


LATER_PILE = "3.5 slap Cy | 3.95 slap Cy | 4 echo Ben"


@pytest.mark.parametrize("answer", ["20 award Ana", "20 dismiss | 22 slap Ana"])
def test_a_doubt_about_a_later_pile_stops_the_rest_being_shared_out(answer):
    calls = raced("slam", f"{LATER_PILE} | {answer}")
    assert calls == [("pile", "Cy"), ("crosstalk", "Ben"), ("pile", "Ana"), ("pile", "Ben")]


def test_the_next_round_settles_a_doubted_slam_and_asks_for_a_count():
    calls = raced("slam", f"{LATER_PILE} | 20 spit 2H 3H 4H")
    assert calls[2:] == [("pile", "Ana"), ("pile", "Ben"), ("counts",)]


def test_a_slam_just_behind_one_that_raced_still_takes_the_next_pile():
    calls = raced("slam", f"{SHAKEN} | 4.2 slap Cy")
    assert calls == [("pile", "Ana"), ("pile", "Ben"), ("pile", "Cy")]
