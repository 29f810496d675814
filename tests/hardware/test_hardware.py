"""The printed deck, the circuit, and whether hardware/ still agrees with the code."""

import re
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from gpiozero.pins.pi import PiBoardInfo

import filming
import proof
from evening import PLAYERS, Evening
from slapref.core.errors import BadInputError
from slapref.core.observations import BACK
from slapref.host import dealing
from slapref.protocol.preferences import Preferences
from slapref.simulator import deck
from slapref.vision.decks import catalog, deck_file
from slapref.vision.mat import Mat, holds
from slapref.vision.read.reading import read_picture
from slapref.web.auth import STATIC
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.server import application, show
from workshop import breadboard, card_art, headers, pin_pictures, spice, view_picture, views

ROOT = Path(__file__).parents[2]
HARDWARE = ROOT / "hardware"
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler-utils")
needs_ngspice = pytest.mark.skipif(not shutil.which("ngspice"), reason="needs ngspice")


def teach(name):
    deck_file.store(
        catalog.deck_path(name), deck_file.TaughtDeck([card_art.lesson("egg", square=True)])
    )


@needs_poppler
def test_every_kind_of_card_cut_from_the_pdf_is_read_on_the_mat_without_teaching():
    rng, px_per_mm = np.random.default_rng(0), 1.7
    cards = proof.cut(rng)
    assert len(cards) == 55
    kinds = [(kind, proof.printed(card, 0.2)) for kind, card in dict(cards).items()]
    table = proof.table("the mat", rng, (640, 480), px_per_mm)
    assert proof.flipped(kinds, table, px_per_mm, rng) == Counter(right=17)


@needs_poppler
def test_a_printed_card_that_lies_face_down_is_no_flip():
    rng = np.random.default_rng(0)
    cards = [("egg", dict(proof.cut(rng))["egg"]), (BACK, proof.squares("backs.pdf", rng)[0])]
    table = proof.table("wood", rng, (640, 480), 2.4)
    assert proof.flipped(cards, table, 2.4, rng) == Counter(right=1, missed=1)


def test_the_built_in_deck_reads_the_simulated_table_and_no_stranger():
    reader = deck_file.open_reader(catalog.PRINTED)
    for kind, name in (("muncher-2", "muncher-2"), (deck.SMEARED, None)):
        picture = filming.stage((400, 360)).photograph(0, [filming.card(kind)])
        assert read_picture(picture, reader).card == name


def test_the_package_has_the_deck_as_it_is_drawn_today():
    shipped, drawn = deck_file.load(catalog.PRINTED), card_art.as_taught()
    assert shipped.counts == drawn.counts
    for one, other in zip(shipped.lessons, drawn.lessons, strict=True):
        assert one.kind == other.kind
        assert (np.abs(one.picture.astype(int) - other.picture) > 64).mean() < 0.002, one.kind
    pdf = (STATIC / f"{catalog.PRINTED}.pdf").read_bytes()
    assert pdf == (HARDWARE / "print" / "deck.pdf").read_bytes()


def test_slamwich_takes_the_printed_deck_until_one_is_taught():
    chosen = Preferences(players=PLAYERS)
    assert dealing.deck_of(chosen) == "print-and-play"
    assert dealing.dealt(chosen, 3, "print-and-play").hands == (18, 18, 18)
    teach("lunch")
    assert dealing.deck_of(chosen) == "lunch"
    assert dealing.deck_of(chosen.changed({"deck": "Print-and-Play"})) == "print-and-play"
    teach("tea")
    with pytest.raises(BadInputError, match="lunch, tea, print-and-play"):
        dealing.deck_of(chosen)
    with pytest.raises(BadInputError, match="built-in"):
        teach("Print-and-play")


def test_only_a_taught_deck_that_is_not_in_play_can_be_deleted(tmp_path):
    here, live = "http://localhost:8420", Live(print)
    teach("lunch")
    teach("tea")
    app = application(live, Pairing("k" * 32, "123456"), tmp_path, here)
    show(app, Evening(tmp_path).do("deal").view)
    with TestClient(app, here, headers={"origin": here}) as client:
        client.post("/pair", content="123456")
        assert client.delete("/api/decks/tea").status_code == 200
        for name, why in (
            ("Lunch", "Leave it"),
            ("tea", "no deck"),
            (catalog.PRINTED, "built-in"),
        ):
            assert why in client.delete(f"/api/decks/{name}").json()["detail"]
        assert client.get(f"/api/decks/{catalog.PRINTED}").json() == sorted(deck.COUNTS)
    assert catalog.taught_decks() == ["lunch"]


@needs_ngspice
def test_the_clamp_is_what_keeps_the_pin_safe():
    for volts in (100, -100):
        assert spice.simulate(spice.Hit(volts)).safe
        assert not spice.simulate(spice.Hit(volts, without=("D1", "D2"))).safe


@needs_ngspice
def test_a_soft_hit_reads_high_and_a_tremor_does_not():
    assert spice.simulate(spice.Hit(3)).high_ms > spice.LONG_ENOUGH_MS
    assert spice.simulate(spice.Hit(0.5)).high_ms == 0


@pytest.mark.parametrize(
    "picture", [pin_pictures.pi, pin_pictures.pico, breadboard.breadboard, view_picture.views]
)
def test_a_picture_is_as_the_code_would_draw_it(picture):
    stored = (HARDWARE / "pictures" / f"{picture.__name__}.svg").read_text()
    assert stored == str(picture()), "run hardware/build.py"


def test_the_pis_header_is_as_gpiozero_has_it():
    pins = PiBoardInfo.from_revision(0xC03111).headers["J8"].pins
    names = {headers.GND: "GND", headers.V33: "3V3", headers.V5: "5V"}
    ours = [names.get(what, f"GPIO{what}") for what in headers.PI]
    assert ours == [pins[number].name for number in range(1, 41)]


def test_the_masts_heights_are_those_in_slams_guide():
    guide, mast = (ROOT / "docs" / "slam.md").read_text(), (HARDWARE / "mast.scad").read_text()
    for view in views.VIEWS:
        heights = f"{view.height_cm()} cm | {view.height_cm(views.WIDE)} cm"
        assert f"| {view.across_cm} cm | {heights} |" in guide
        assert f"{view.height_cm() * 10} for" in mast


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_card_on_slams_mat_lies_where_the_camera_looks_for_that_pile(players):
    mat, view = Mat(players), views.NEAR if players == 2 else views.MIDDLE
    for area, (x, y, *_) in zip(mat.piles, views.sheet_places(mat), strict=True):
        for off in (-5.4, 5.4):  # from a card's middle to its corner, in cm
            assert holds(area, 0.5 + (x + off) / view.across_cm, 0.5 + (y + off) / view.down_cm)


def test_the_prices_add_up():
    summary, *lists = (HARDWARE / "parts.md").read_text().split("\n## ")
    totals = {}
    for text in lists:
        *prices, total = map(float, re.findall(r"\| ([\d.]+) \|$", text, re.M))
        assert sum(prices) == pytest.approx(total)
        totals[text.partition("\n")[0]] = total
    for build in ("Buttons", "Piezos"):
        assert f"{build} | {totals['Every table'] + totals[build]:.2f} |" in summary
