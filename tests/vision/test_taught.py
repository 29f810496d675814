"""Taught cards that differ from their pictures, or hardly differ from each other."""

from itertools import product
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from filming import reader, sandwiches, stage
from slapref.simulator import deck
from slapref.simulator.stage import Sprite
from slapref.vision.decks.deck_file import lesson_from, lessons_in, reader_of
from slapref.vision.read import rings, taught
from slapref.vision.read.reading import load_picture, read_picture

INKS = {"red": (40, 30, 200), "purple": (120, 30, 90)}


def read(face, by):
    return read_picture(stage((400, 360)).photograph(0, [Sprite(face, 0j, 2)]), by).card


def knowing(*kinds):
    return reader_of([lesson for lesson in sandwiches().lessons if lesson.kind in kinds])


def faded(kind, x, y):
    face = deck.face(kind).copy()
    sheen = cv2.circle(np.zeros(face.shape[:2], np.float32), (x, y), 45, 0.65, -1)
    face[..., :3] += ((255 - face[..., :3]) * cv2.blur(sheen, (31, 31))[..., None]).astype(np.uint8)
    return face


def stickered(kind):
    return cv2.circle(deck.face(kind).copy(), (215, 235), 20, (150, 40, 20, 255), -1)


@pytest.mark.parametrize(("kind", "x", "y"), [("sardine", 210, 150), ("muncher-2", 168, 190)])
def test_a_patch_of_paler_ink_is_no_veto(kind, x, y):
    assert read(faded(kind, x, y), reader()) == kind


def test_a_sticker_is_no_veto():
    assert read(stickered("onion"), reader()) == "onion"


@pytest.mark.parametrize(("known", "shown"), ["12", "23"])
def test_a_muncher_that_was_never_taught_is_not_taken_for_the_only_one_that_was(known, shown):
    only = knowing(f"muncher-{known}", "egg")
    assert read(deck.face(f"muncher-{known}"), only) == f"muncher-{known}"
    assert read(deck.face(f"muncher-{shown}"), only) is None


def sparse(ink, shading):
    """Returns a photograph of a card that is blank but for one oval."""
    page = np.full((440, 400, 3), 25, np.uint8)
    page[85:355, 110:290] = 175
    oval = ((200, 220), (62, 28), 0, 0, 360)
    cv2.ellipse(page, *oval, [175 + (each - 175) * shading for each in INKS[ink]], -1)
    return cv2.ellipse(page, *oval, INKS[ink], 3, cv2.LINE_AA)


def test_nearly_blank_cards_are_traced_whole_and_told_apart_by_colour_and_shading():
    kinds = {f"{ink} {shading}": (ink, shading) for ink, shading in product(INKS, (0, 0.25))}
    lessons = [lesson_from(kind, sparse(*looks)) for kind, looks in kinds.items()]
    for lesson in lessons:
        across, down = np.ptp(lesson.outline.points, axis=0)
        assert (across / down, lesson.outline.size) == pytest.approx((2 / 3, 273), rel=0.04)
    by = reader_of(lessons)
    for kind, looks in kinds.items():
        lamplit = cv2.GaussianBlur(sparse(*looks), (0, 0), 1.5) * (0.75, 0.95, 1.15)
        assert read_picture(lamplit.astype(np.uint8), by).card == kind


def test_opening_a_deck_compares_no_pictures_and_a_reading_only_those_of_its_look_alikes(
    monkeypatch,
):
    monkeypatch.setattr(taught, "aligned", aligned := Mock(wraps=taught.aligned))
    with monkeypatch.context() as patch:
        patch.delattr(rings.Rings, "guesses")
        large = reader_of([*sandwiches().lessons] * 5)
    assert read(deck.face("muncher-2"), large) == "muncher-2"
    assert 2 <= aligned.call_count <= 8


def test_a_real_card_with_sheen_on_it_is_read_alone_and_in_a_deck(shared):
    case = shared / "cases" / "cards"
    sun, picture = lessons_in(case / "teach"), load_picture(case / "sun.jpg")
    others = lessons_in(shared / "games" / "deck")
    assert read_picture(picture, reader_of(sun)).card == "sun"
    assert read_picture(picture, reader_of(sun + others)).card == "sun"
    assert read_picture(picture, reader_of(others)).card is None


def test_real_look_alikes_are_right_or_unknown(shared):
    folder = shared / "cards" / "teach" / "set"
    kinds = [path.name for path in sorted(folder.glob("teach/1-green-*-squiggle"))]
    by = reader_of([lesson_from(k, load_picture(folder / "teach" / k / "1.jpg")) for k in kinds])
    cards = {k: read_picture(load_picture(folder / "test" / k / "1.jpg"), by).card for k in kinds}
    assert all(card in (kind, None) for kind, card in cards.items())
    assert sum(map(bool, cards.values())) >= 2
