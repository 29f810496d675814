"""`pads test` and `pads calibrate`, on made-up hits."""

import json
import random

import pytest

from slapref.core.clock import MS
from slapref.devices.pads import calibration, kinds
from slapref.devices.pads.edges import Edge
from slapref.devices.pads.recording import RecordedPads

PLAYERS = ("--players", "Ana,Ben,Cy")
OWN = (2, 0, 1)  # the pads were plugged in any old how


def calibrating(late_ms=(0, 0, 0), jitter_ms=0.1, carried_ms=None, thumped=(), own=OWN):
    """The edges of three players doing as they are asked. Ana's pad may shake Ben's."""
    rng, edges, t = random.Random(1), [], 1000.0

    def hit(pad, at, ringing=(0, 2, 9, 31)):
        edges.extend(Edge(round((at + ms) * MS), pad) for ms in ringing)

    for seat, pad in enumerate(own):
        for _ in range(5):
            hit(pad, t := t + 800)
            if seat == 0 and carried_ms is not None:
                hit(own[1], t + carried_ms, [0])
    for pad in thumped:
        hit(pad, t := t + 800, [0])
    t += 10_000
    for seat in (1, 2):
        for strike in range(20):
            tilt = 0.7 if strike < 10 else -0.7
            hit(own[0], (t := t + 600) + late_ms[0])
            hit(own[seat], t + late_ms[seat] + tilt + rng.gauss(0, jitter_ms))
    return edges


@pytest.fixture
def on_gpio(slapref, monkeypatch):
    def run(edges, *arguments):
        monkeypatch.setattr(kinds, "GpioPads", lambda wiring: RecordedPads(edges, len(wiring)))
        return slapref("pads", *arguments)

    return run


def test_it_seats_and_measures_the_pads(on_gpio):
    edges = calibrating((0, 0.4, -0.2), carried_ms=12, thumped=[1, 1])
    result = on_gpio(edges, "calibrate", *PLAYERS, "--json")
    (found,) = result.lines
    ana, ben, cy = found["seats"]
    assert [seat["pad"] for seat in found["seats"]] == [3, 1, 2]
    assert (ana["ringing_ms"], ana["crosstalk"], ana["crosstalk_ms"]) == (31, 1, 12)
    assert (ben["crosstalk"], ben["thumps"], cy["thumps"]) == (0, 0, 2)
    assert (ben["bias_ms"], cy["bias_ms"]) == pytest.approx((0.4, -0.2), abs=0.08)
    assert 0.1 < ben["spread_ms"] < 0.3
    assert found["tie_ms"] == 3
    assert "Cy's pad fires when the table is thumped" in result.err


def test_uneven_pads_widen_the_tie_window(on_gpio):
    result = on_gpio(calibrating((0, 2.5, -2), carried_ms=4), "calibrate", *PLAYERS)
    assert "tie window should be 5 ms" in result.out
    assert "Ben's pad is not level" in result.out
    assert "Ana's pad shakes another" in result.out


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        (calibrating(carried_ms=-0.5), "pad 1 fired before Ana's own, pad 3"),
        (calibrating(own=(2, 0, 0)), "Cy fired Ben's pad"),
        (calibrating()[:28], "2 of Ben's 5 slaps"),
        (calibrating()[:100], "together only 5 times"),
        (calibrating((0, 70, 0)), "no race would be fair"),
        ([Edge(ms * MS, 1) for ms in range(0, 9000, 20)], "pad 2 keeps firing"),
    ],
)
def test_a_set_up_that_is_refused_is_not_stored(on_gpio, home, edges, words):
    assert on_gpio(edges, "calibrate", *PLAYERS).refused(words)
    assert not home.exists()


@pytest.mark.parametrize(
    ("players", "pads"),
    [("Ana Ben Cy", [2, 0, 1]), ("cy Ana", [1, 2]), ("Di Ana Ed", [0, 2, 1])],
)
def test_players_keep_their_pads_whoever_leads(on_gpio, players, pads):
    on_gpio(calibrating((0, 4, 0)), "calibrate", *PLAYERS, "--pins", "5,6,7:button")
    seated = kinds.seat_pads("gpio", None, players.split(), pytest.fail)
    assert (seated.seats, seated.tie_ms, seated.wiring[2].kind) == (pads, 4.5, "button")


@pytest.mark.parametrize(("pins", "players"), [("5,6,7", "ABC"), (None, "ABCD")])
def test_another_set_up_does_not_use_it(on_gpio, pins, players):
    on_gpio(calibrating((0, 4, 0)), "calibrate", *PLAYERS, "--pins", "button")
    warnings = []
    seated = kinds.seat_pads("gpio", pins, players, warnings.append)
    assert (list(seated.seats), seated.tie_ms, len(warnings)) == (list(range(len(players))), 3, 1)
    assert seated.wiring[0].piezo == bool(pins)


# Format 1, as released. It must open for ever.
FORMAT_1 = """{"format": 1, "device": "pico", "pins": "2:piezo,3:button", "date": "2026-12-25",
"tie_ms": 3.5, "seats": [
{"player": "Ana", "pad": 2, "ringing_ms": 31.0, "crosstalk": 0.2, "crosstalk_ms": 12.0, "thumps": 0,
 "bias_ms": 0, "spread_ms": 0},
{"player": "Ben", "pad": 1, "ringing_ms": 3.0, "crosstalk": 0.0, "crosstalk_ms": null, "thumps": 1,
 "bias_ms": 0.4, "spread_ms": 0.2}]}"""


def stored(text):
    path, warnings = calibration.path_of("pico"), []
    path.parent.mkdir(parents=True)
    path.write_text(text)
    return calibration.load("pico", warnings.append), warnings


def test_format_1_opens_whole():
    assert json.loads(stored(FORMAT_1)[0].json()) == json.loads(FORMAT_1)


@pytest.mark.parametrize(
    ("old", "new"),
    [(FORMAT_1, ""), (FORMAT_1, "[]"), ('"pad": 2', '"pad": 3'), ('"pad": 2', '"pad": 1'),
     ("3.5", '"wide"'), ("3:button", "3:drum"), ('"format": 1', '"format": 2')],
)  # fmt: skip
def test_a_bad_file_is_warned_of_and_left_alone(old, new):
    known, warnings = stored(FORMAT_1.replace(old, new))
    assert (known, len(warnings)) == (None, 1)
    assert calibration.path_of("pico").exists()


def test_the_view_of_hits(slapref, tmp_path):
    chatter = "".join(f"{5 + n / 20},3\n" for n in range(40))
    (tmp_path / "p.csv").write_text("t,pad\n1,2\n1.01,2\n1.0042,1\n" + chatter)
    lines = slapref("pads", "test", "--json", "--pads", tmp_path / "p.csv").lines
    shown = [
        (line["pad"], line["after_ms"], line["pulses"], line["ringing_ms"]) for line in lines[:2]
    ]
    assert shown == [(2, 0, 2, 10), (1, 4.2, 1, 0)]
    assert [(line["pad"], line["trouble"]) for line in lines if "trouble" in line] == [
        (3, "chattering")
    ]
