"""Decks taught from folders as people name them, and decks as files."""

import json
import shutil
import unicodedata
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest
from fastapi import FastAPI
from starlette.testclient import TestClient

from filming import card, photograph, sandwiches
from slapref.core.errors import BadInputError
from slapref.host.draft import Draft
from slapref.protocol.set_up_commands import EditGroup
from slapref.rules.decks import role_in_words, taught_kind
from slapref.vision.decks import catalog, deck_file
from slapref.web import library

KINDS = {
    "muncher-3": ["Muncher #3", "muncher_03", "Muncher No. 3", "MUNCHER (3)", "Muncher \u2013 3"],
    "muncher-1": ["Muncher 1", "Blue Muncher 1", "muncher-1-boy", "Muncher \uff11"],
    "muncher-2": ["muncher2", "muncher-2"],
    "thief": ["Thieves", "THIEF", "thiefs"],
    "thief-cat": ["THIEF (cat)", "Cat thief", "thief_cat", "ThiefCat", "thief - cat"],
    "thief-1": ["thief1", "Thief #1"],
    "thief-muncher 2": ["thief-muncher 2"],
    "back": ["Backs", "Card back", "back of the cards", "Backside", "back 2"],
    "chief's lunch": ["Chief's Lunch"],
    "baguette 2": ["Baguette 2"],
    "ශ්\u200dරී": ["ශ්\u200dරී"],
}


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in KINDS for name in KINDS[k]])
def test_a_name_gets_its_role(kind, name):
    assert taught_kind(name) == kind


@pytest.mark.parametrize(
    "name",
    ["Muncher", "Munchers", "3 Munchers", "muncher 10", "Muncher 2 (1)", "Muncher x4", "munchr 2",
     "Muncher two", "Theif", "Thief or Muncher 1", "Back (blue)"],
)  # fmt: skip
def test_a_name_whose_role_is_unclear_is_refused(name):
    with pytest.raises(BadInputError, match=r"Write|Call it back"):
        taught_kind(name)


@pytest.fixture
def folder(tmp_path):
    photograph(tmp_path / "cards" / "Muncher #3" / "1.jpg", card("muncher-3"))
    return tmp_path / "cards"


def test_teaching_prints_each_role_and_what_it_passed_over(slapref, folder):
    picture = folder / "Muncher #3" / "1.jpg"
    strays = ["loose.jpg", "Egg/2.cr2", "Egg/more/3.jpg", ".old/4.jpg"]
    for name in ["THIEF (cat)/1.jpg", "Backs/1.jfif", "Egg/1.JPG", "Egg/.DS_Store", *strays]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(picture, folder / name)
    result = slapref("deck", "teach", "lunch", folder)
    assert result.out.splitlines() == [
        "Taught lunch from 4 pictures: back, egg, muncher-3, thief-cat.",
        "  Backs: the back",
        "  Egg: a food",
        "  Muncher #3: a Muncher that asks for 3",
        "  THIEF (cat): a Thief",
    ]
    assert len(result.err.splitlines()) == 4
    assert all(name in result.err for name in ("loose.jpg", "2.cr2", "3.jpg", ".old"))
    (line,) = slapref("deck", "teach", "lunch", folder, "--json").lines
    assert (line["roles"]["thief-cat"], len(line["passed_over"])) == ("a Thief", 4)


@pytest.mark.parametrize("name", ["Mum\u2019s deck", "हिन्दी", "گل\u200cگلی", "Zoë & Bo (2)"])
def test_a_deck_named_in_any_script_is_found_however_it_is_typed(slapref, folder, name):
    assert slapref("deck", "teach", name, folder).status == 0
    typed = unicodedata.normalize("NFD", name.upper().replace("\u2019", "'"))
    (line,) = slapref("read", "--deck", typed, folder / "Muncher #3" / "1.jpg").lines
    assert (line["card"], catalog.taught_decks()) == ("muncher-3", [name.casefold()])


def test_a_stored_food_keeps_its_role_until_it_is_named_again(tmp_path):
    food = replace(sandwiches().lessons[0], kind="muncher 1")
    deck_file.store(catalog.deck_path("old"), deck_file.TaughtDeck([food]))
    (kind,) = deck_file.open_reader("old").kinds
    assert (kind, role_in_words(kind)) == ("muncher 1", "a food")
    draft = Draft(tmp_path, "old")
    assert draft.renamed == {"muncher 1": "muncher 1"}
    draft.edit(EditGroup(do="edit", group=draft.view().groups[0].id, kind="Muncher 1"))
    assert draft.renamed == {"muncher 1": "muncher-1"}


def test_the_largest_deck_that_is_exported_is_imported():
    noise = np.random.default_rng(0).integers(0, 256, (384, 384, 3), np.uint8)
    entry, png = deck_file.encoded(replace(sandwiches().lessons[0], picture=noise))
    pngs = ((replace(entry, file=f"{n}.png"), png) for n in range(catalog.MAX_PICTURES))
    catalog.write(catalog.deck_path("big"), pngs, {entry.kind: 4})
    (app := FastAPI()).include_router(library.router)
    app.state.view, client = None, TestClient(app)
    exported = client.get("/api/decks/big/file").content
    assert client.put("/api/decks/हिन्दी/file", content=exported).status_code == 200
    assert catalog.deck_path("हिन्दी").read_bytes() == exported
    for name in catalog.taught_decks():
        catalog.delete(name)


@pytest.mark.parametrize(("side", "times"), [(768, 500), (2000, 1)])
def test_a_deck_is_limited_by_its_pixels(slapref, home, folder, monkeypatch, side, times):
    (home / "decks").mkdir(parents=True)
    listed = {"kind": "jam", "file": "0.png", "outline": [[9, 9], [99, 9], [99, 99]]}
    with zipfile.ZipFile(home / "decks" / "huge.zip", "w") as archive:
        archive.writestr("0.png", cv2.imencode(".png", np.zeros((side, side), np.uint8))[1].data)
        archive.writestr("deck.json", json.dumps({"format": 1, "pictures": [listed] * times}))
    monkeypatch.delattr(cv2, "imdecode")
    assert slapref("read", "--deck", "huge", folder).refused(f"{side**2 * times:,} pixels")
