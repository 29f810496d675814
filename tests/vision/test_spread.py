"""`read --all`."""

import csv
from collections import Counter

import cv2
import numpy as np

from filming import card, photograph, reader, stage
from slapref.core.observations import BACK
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.simulator.standard_deck import face
from slapref.vision.read.reading import load_picture
from slapref.vision.read.spread import read_spread
from slapref.vision.read.standard import StandardReader


def table(*sprites):
    return Stage(wood(np.random.default_rng(3), (1100, 760)), 140, 3).photograph(0, list(sprites))


def named(picture, reader):
    return [reading.card for reading in read_spread(picture, reader)]


def test_a_slam_table_gives_its_faces_and_none_of_its_backs():
    cards = ["AS", "7H", "10D", "4C", "9S", "2H", "5D", "8C", "3S", "6H", "KD", "7H"]
    places = [x * 1.1 + y * 1.7j for y in (-1, 1) for x in range(-2, 3)] + [-0.7, 0.7]
    backs = [Sprite(face(BACK), at + 0.06 + 0.1j, 0.1) for at in [*places, -2.3, 2.3]]
    faces = [Sprite(face(name), at) for name, at in zip(cards, places, strict=True)]
    assert sorted(named(table(*backs, *faces), StandardReader())) == sorted(cards)


def test_cards_that_touch_are_listed_from_the_left_with_twins_twice():
    cards = ["4S", "9H", "9H", "2C", "6D"]
    row = [Sprite(face(name), (place - 2) * 0.716) for place, name in enumerate(cards)]
    assert named(table(*row), StandardReader()) == cards


def test_a_taught_deck_leaves_out_a_stranger():
    lying = [card("egg", -0.9 - 0.6j), card("smeared", -0.6 + 0.65j), card("jam", 0.9)]
    assert named(stage().photograph(0, lying), reader()) == ["egg", "jam"]


def test_all_adds_cards_to_each_line(slapref, tmp_path):
    pair, bare = tmp_path / "pair.png", photograph(tmp_path / "bare.png")
    cv2.imwrite(str(pair), table(Sprite(face("3D"), -1), Sprite(face("8S"), 1, 0.7)))
    lines = slapref("read", "--all", pair, bare).lines
    assert [line.pop("cards") for line in lines] == [["3D", "8S"], []]
    assert lines == slapref("read", pair, bare).lines


def test_real_photographs(shared):
    with (shared / "cards" / "scenes.csv").open() as labels:
        scenes = list(csv.DictReader(labels))[::12]
    labelled, read = Counter(), Counter()
    for scene in scenes:
        picture = load_picture(shared / "cards" / scene["file"])
        labelled.update((scene["file"], name[:-1]) for name in scene["cards"].split())
        read.update((scene["file"], name[:-1]) for name in named(picture, StandardReader()))
    assert not read - labelled
    assert read.total() >= 0.9 * labelled.total() > 0
