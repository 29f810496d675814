"""`deck teach`, `read` and `watch`."""

import json
import zipfile
from functools import partial

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from filming import ABOVE, BELOW, card, film, flip, photograph, reader, save_video, stage
from slapref.host.draft import Draft
from slapref.simulator import deck, moves
from slapref.simulator.moves import Arm
from slapref.simulator.stage import Sprite
from slapref.vision.advice import advice
from slapref.vision.decks import deck_file
from slapref.vision.detect import network
from slapref.vision.detect.finder import search
from slapref.vision.messages import WatchConfig
from slapref.vision.read.reading import load_picture, read_picture
from slapref.vision.track.watcher import Watcher
from slapref.vision.worker import VisionWorker

KINDS = ["egg", "jam", "muncher-1", "muncher-2"]


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    for kind in KINDS:
        photograph(folder / kind.title() / "IMG 1.JPG", card(kind, angle=0))
    photograph(folder / "back" / "1.png", card("lettuce"))
    (folder / "Egg" / "._IMG 1.JPG").write_bytes(b"left by a Mac")
    (folder / "Egg" / "Thumbs.db").write_bytes(b"left by Windows")
    return folder


@pytest.fixture
def taught(slapref, pictures):
    (line,) = slapref("deck", "teach", "Lunch", pictures, "--json").lines
    assert line["kinds"] == ["back", *KINDS]


def test_reading_a_taught_deck(slapref, taught, tmp_path):
    kinds = [*KINDS, "muncher-3", "carrot", "lettuce"]
    files = [
        photograph(tmp_path / f"{kind}.jpg", card("jam", 0.2 + 0.1j, 4), card(kind, angle=turn))
        for turn, kind in enumerate(kinds)
    ]
    lines = slapref("read", "--deck", "LUNCH", *files, photograph(tmp_path / "bare.png")).lines
    assert [line["card"] for line in lines] == [*KINDS, None, None, None, None]
    assert [line["file"] for line in lines[:-1]] == list(map(str, files))


def test_watching_a_video_where_a_face_down_card_is_no_flip(slapref, taught, tmp_path):
    script = [flip(0.3, "egg"), flip(1.3, "lettuce", 0.1j), flip(2.3, "jam", arm=ABOVE)]
    video = save_video(tmp_path / "v.avi", film(*script, (3.3, partial(moves.pick_up, arm=BELOW))))
    lines = slapref("watch", video, "--deck", "lunch").lines
    assert [(line["event"], line.get("card"), line.get("side")) for line in lines] == [
        ("flip", "egg", "bottom"), ("flip", "jam", "top"), ("clear", None, None),
    ]  # fmt: skip
    assert slapref("watch", video, "--deck", "lunch", "--pile", "0,0,120,120").lines == []
    assert slapref("watch", video, "--pile", "900,0,99,99").refused("640x480")
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 3])
    assert slapref("watch", video, "--deck", "lunch").refused("v.avi", "cut off")


def standard_card(index, pips):
    """Diamonds, in a font and a layout that training never saw."""
    page = Image.new("RGBA", (200, 290))
    pen, red = ImageDraw.Draw(page), (30, 20, 210, 255)
    pen.rounded_rectangle((1, 1, 198, 288), 12, "white")

    def diamond(x, y, size):
        pen.polygon([(x - size, y), (x, y - 1.3 * size), (x + size, y), (x, y + 1.3 * size)], red)

    for x, y in pips:
        diamond(100 + 42 * x, 145 + 88 * y, 18)
    if not pips:
        page.paste(Image.fromarray(card("thief-fox").picture[40:250, 90:210]), (40, 40))
    for _ in range(2):
        pen = ImageDraw.Draw(page)
        pen.text((20, 26), index, red, ImageFont.load_default(34), "mm", stroke_width=1)
        diamond(20, 56, 8)
        page = page.rotate(180)
    return np.array(page)


def test_reading_standard_cards(slapref, tmp_path):
    four = [(x, y) for x in (-1, 1) for y in (-1, 1)]
    faces = {"A": [(0, 0)], "3": [(0, -1), (0, 0), (0, 1)], "4": four, "5": [*four, (0, 0)]}
    under = Sprite(standard_card("4", four), 0.25 + 0.1j, 1)
    files = [
        photograph(tmp_path / f"{index}.jpg", under, Sprite(standard_card(index, pips), 0j, turn))
        for turn, (index, pips) in enumerate(faces.items())
    ]
    lines = slapref("read", *files).lines
    assert [line["card"] for line in lines] == ["AD", "3D", "4D", "5D"]


def test_v_is_read_only_when_the_lettering_is_known():
    def read(reader, letter):
        picture = stage().photograph(0, [Sprite(standard_card(letter, []), 0j, 0.4, 1.5)])
        return read_picture(picture, reader).card

    assert read(deck_file.open_reader("standard-french"), "V") == "JD"
    assert read(deck_file.open_reader("standard-dutch"), "V") == "QD"
    one_pack = deck_file.open_reader("standard")
    assert [read(one_pack, letter) for letter in "VHV"] == [None, "KD", "QD"]


def test_a_standard_card_face_down_is_no_flip():
    back = standard_card("A", [(0, 0)])
    y, x = np.mgrid[:262, :172]
    back[14:276, 14:186, :3] = np.where(((x + y) % 14 < 3) | ((x - y) % 14 < 3), 255, 60)[..., None]
    back[14:276, 14:186, 0] |= 160
    watcher = Watcher(deck_file.open_reader("standard"))
    script = [(0.3, standard_card("A", [(0, 0)])), (1.3, back)]
    frames = film(*((t, partial(moves.flip, arm=BELOW, card=Sprite(c, 0j, t))) for t, c in script))
    assert [event.card for frame in frames for event in watcher.see(frame)] == ["AD"]


def test_bad_pictures_do_not_stop_the_good_ones(slapref, tmp_path):
    good = photograph(tmp_path / "good.jpg")
    (tmp_path / "cut.jpg").write_bytes(good.read_bytes()[:3000])
    (tmp_path / "empty.png").touch()
    cv2.imwrite(str(tmp_path / "dot.png"), np.zeros((1, 1), np.uint8))
    names = ["cut.jpg", "good.jpg", "empty.png", "none.png", "dot.png"]
    result = slapref("read", *(tmp_path / name for name in names))
    assert result.refused("cut.jpg", "damaged", "2 more")
    assert [json.loads(line)["card"] for line in result.out.splitlines()] == [None, None]


def test_a_failed_lesson_leaves_the_old_deck(slapref, taught, home, tmp_path):
    before, folder = (home / "decks" / "lunch.zip").read_bytes(), tmp_path / "new"
    assert slapref("deck", "teach", "lunch", folder).refused("No such file")
    folder.mkdir()
    assert slapref("deck", "teach", "lunch", folder).refused("sub-folders")
    (folder / "egg").mkdir()
    assert slapref("deck", "teach", "lunch", folder).refused("egg", "no picture")
    photograph(folder / "egg" / "bare.jpg")
    assert slapref("deck", "teach", "lunch", folder).refused("bare.jpg", "no card")
    (folder / "egg" / "bare.jpg").write_text("words")
    assert slapref("deck", "teach", "lunch", folder).refused("bare.jpg", "damaged")
    assert (home / "decks" / "lunch.zip").read_bytes() == before


@pytest.mark.parametrize("name", ["../up", "standard", "", "a/b"])
def test_bad_deck_names(slapref, pictures, name):
    assert slapref("deck", "teach", name, pictures).refused("deck")


def test_a_deck_in_format_1_opens(slapref, home, tmp_path):
    """Written here as it was released, since it must open for ever."""
    (home / "decks").mkdir(parents=True)
    square = [[125, 95], [275, 95], [275, 262], [125, 262]]
    listing = {"format": 1, "pictures": [{"kind": "jam", "file": "0.png", "outline": square}]}
    with zipfile.ZipFile(home / "decks" / "old.zip", "w") as archive:
        archive.write(photograph(tmp_path / "0.png", card("jam", angle=0)), "0.png")
        archive.writestr("deck.json", json.dumps(listing))
    picture = photograph(tmp_path / "1.png", card("jam", angle=2))
    assert slapref("read", "--deck", "old", picture).lines[0]["card"] == "jam"
    with zipfile.ZipFile(home / "decks" / "new.zip", "w") as archive:
        archive.writestr("deck.json", '{"format": 2}')
    (home / "decks" / "torn.zip").write_bytes(b"PK")
    assert slapref("read", "--deck", "new", picture).refused("Upgrade")
    assert slapref("read", "--deck", "torn", picture).refused("damaged")
    assert slapref("read", "--deck", "olde", picture).refused("Did you mean old?")


def test_the_older_runtime_is_used_where_it_is_what_is_installed(monkeypatch):
    def only_the_older(name):
        if not name.startswith("tflite_runtime"):
            raise ImportError(name)
        return name

    monkeypatch.setattr(network, "import_module", only_the_older)
    assert network.runtime() == "tflite_runtime.interpreter"


def test_a_blob_of_the_right_size_and_colour_is_no_mushroom(tmp_path):
    for turn in range(6):
        path = photograph(tmp_path / "blob.png", card(deck.SMEARED, angle=turn))
        assert read_picture(load_picture(path), reader()).card is None


def test_a_muncher_is_never_misread_whichever_side_a_finger_comes_from():
    for step in range(16):
        side, kind = np.exp(2j * np.pi * step / 16), f"muncher-{1 + step % 3}"
        picture = stage().photograph(0, [card(kind), Arm(side, step).hand(0j)])
        for look, outline in search(picture, 3):
            assert reader().read(look, outline, thorough=True).card in (kind, None)


def test_a_deck_flipped_at_playing_speed_is_grouped_and_counted(tmp_path):
    rng, draft = np.random.default_rng(5), Draft(tmp_path)
    kinds = rng.permutation([kind for kind, count in deck.COUNTS.items() for _ in range(count)])
    spots = rng.normal(0, 0.09, (55, 2)) @ [1, 1j]
    script = [
        flip(1.2 + 0.8 * n, kind, spots[n], rng.uniform(0, 7)) for n, kind in enumerate(kinds)
    ]
    for report in VisionWorker(WatchConfig(lessons=draft.folder)).reports(film(*script)):
        for learnt in report.news:
            draft.add(learnt)
    groups = draft.view().groups
    assert [set(kinds[group.cards]) for group in groups] == [{k} for k in dict.fromkeys(kinds)]
    assert [group.count for group in groups] == [deck.COUNTS[k] for k in dict.fromkeys(kinds)]
    assert {kinds[group.cards[0]] for group in groups if group.alike} == set(deck.MUNCHERS)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda picture: picture, []),
        (lambda picture: picture // 5, ["dark"]),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=1.4), ["glare"]),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), ["blur"]),
        (lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5), ["small"]),
    ],
)
def test_advice_on_aiming(spoil, told):
    picture = spoil(stage().photograph(0, [card("bacon")]))
    assert advice(picture, next(search(picture))[1]) == told
