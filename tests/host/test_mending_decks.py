"""A taught deck is opened again as a draft, and old matches keep its pictures."""

from dataclasses import replace

import pytest

from evening import Evening
from filming import film, flip
from slapref.storage import journal, past_decks
from slapref.vision.decks import catalog, deck_file, draft_files
from slapref.vision.messages import Learnt, WatchConfig
from slapref.vision.worker import VisionWorker
from slapref.web import library

PNGS, _ = catalog.pngs_and_counts(catalog.PRINTED)
KINDS = ("egg", "food-2", "thief-1")
COUNTS = dict(zip(KINDS, (30, 20, 5), strict=True))


def teach(name="lunch", counts=COUNTS, first=0):
    pngs = [(replace(e, kind=k), png) for k, (e, png) in zip(KINDS, PNGS[first:], strict=False)]
    catalog.write(catalog.deck_path(name), pngs, counts)


def learn_view(kind, number):
    entry, png = PNGS[number]
    view = replace(entry, kind=kind, file=catalog.file_name(png, 0, True), learnt=True)
    catalog.add_view("lunch", view, png)


class Mending(Evening):
    @property
    def draft(self):
        return self.view.paired.set_up.draft

    def group(self, kind):
        return next(group for group in self.draft.groups if group.kind == kind)

    def edit(self, of, **change):
        return self.do("edit", group=self.group(of).id, **change)

    def show(self, number, equals=(), resembles=()):
        folder = [each.lessons for each in self.camera.commands if hasattr(each, "lessons")][-1]
        card, (entry, png) = draft_files.count(folder), PNGS[number]
        draft_files.write(folder, card, png, entry.outline)
        self.camera.news.append(Learnt(folder, card, list(equals), list(resembles)))
        return self.wait(0.1)

    def play(self):
        return self.do("deal").flip("egg").slap("Ana").flip("egg").do("go", stage="home")


@pytest.fixture
def table(tmp_path):
    teach()
    return Mending(tmp_path)


def contents(name="lunch"):
    pngs, counts = catalog.pngs_and_counts(name)
    return sorted((e.kind, e.learnt, e.outline, png) for e, png in pngs), counts


@pytest.mark.parametrize("counts", [COUNTS, {}, {"egg": 47, "unpictured": 8}])
def test_a_deck_that_is_opened_and_kept_loses_nothing(table, counts):
    teach(counts=counts)
    learn_view("egg", 5)
    before = contents()
    table.do("draft", deck="lunch").do("keep", name="Lunch")
    pictures, kept = contents()
    assert (pictures, {k: n for k, n in kept.items() if n}) == before
    assert (table.view.stage, table.error[0]) == ("deck", 0)


def test_cards_are_renamed_recounted_merged_and_split_with_their_views(table):
    learn_view("egg", 5)
    table.do("set", changes={"rules": ["slap_on=egg/any/egg"]}).do("draft", deck="lunch")
    table.edit("egg", kind="Fried egg").edit("fried egg", count=4)
    table.edit("food-2", into=table.group("fried egg").id)
    assert table.group("fried egg").count == 24
    table.edit("fried egg", split=1).do("keep", name="tea")
    assert catalog.taught_decks() == ["tea"]
    assert contents("tea")[1] == {"fried egg": 23, "thief-1": 5, "food-6": 1}
    assert list(catalog.views("tea").values()) == ["fried egg"]
    chosen = table.view.paired.set_up.preferences
    assert (chosen.deck, chosen.rules) == ("tea", ("slap_on=fried_egg/any/fried_egg",))


def test_views_learnt_or_removed_while_the_draft_waits_stay_so(table):
    learn_view("egg", 5)
    table.do("draft", deck="lunch").edit("food-2", kind="jam").do("go", stage="home")
    catalog.remove_view("lunch", *catalog.views("lunch"))
    learn_view("food-2", 6)
    table.do("go", stage="review").do("keep", name="lunch")
    assert catalog.views("lunch") == {catalog.digest(PNGS[6][1]): "jam"}


def test_a_deck_that_took_the_name_meanwhile_is_not_overwritten(table):
    table.do("draft", deck="lunch")
    teach(first=4)
    other = contents()
    assert "already" in table.do("keep", name="lunch").error[1]
    table.do("keep", name="tea")
    assert (contents(), catalog.taught_decks()) == (other, ["lunch", "tea"])


def test_a_missing_card_is_added_and_says_which_it_looks_like(table):
    table.do("draft", deck="lunch").do("go", stage="teach").show(7, resembles=[0]).show(1, [1])
    egg, new = table.group("egg"), table.draft.groups[-1]
    assert (egg.alike, new.alike, table.group("food-2").alike) == ([new.id], [egg.id], [])
    table.do("keep", name="lunch")
    assert deck_file.load("lunch").counts == COUNTS | {"food-2": 21, new.kind: 1}


def test_the_camera_knows_the_cards_of_the_deck_that_is_mended(table, tmp_path):
    def flipped(*kinds):
        script = [flip(1.2 + n, kind, 0, n) for n, kind in enumerate(kinds)]
        worker = VisionWorker(WatchConfig(lessons=tmp_path / table.draft.folder))
        table.camera.news += [news for each in worker.reports(film(*script)) for news in each.news]
        return table.wait(0.1)

    table.do("draft")
    flipped("egg", "bacon").do("keep", name="tea").do("draft", deck="tea")
    assert [group.count for group in flipped("bacon", "cheese").draft.groups] == [1, 2, 1]


def test_a_half_taught_deck_waits_until_it_is_started_again(table):
    table.do("draft").show(7).play().do("go", stage="deck")
    old = table.draft
    assert (len(old.groups), old.changed) == (1, True)
    table.do("go", stage="teach").camera.stalled = True
    table.show(8).do("draft").camera.stalled = False
    assert (table.wait(0.1).draft.groups, table.draft.changed) == ([], False)


@pytest.mark.parametrize(
    ("deck", "why"), [("print-and-play", "built-in"), ("dinner", "no deck"), ("../x", "cannot")]
)
def test_only_a_taught_deck_opens_and_a_refusal_keeps_the_draft(table, deck, why):
    table.do("draft").show(7).do("draft", deck=deck)
    assert (why in table.error[1], len(table.draft.groups)) == (True, 1)


def test_each_old_match_keeps_the_pictures_that_it_was_played_with(table):
    first = library.faces_of("lunch")
    table.play().do("draft", deck="lunch").edit("egg", kind="jam").do("keep", name="lunch").play()
    second = library.faces_of("lunch")
    past_decks.keep("lunch")
    catalog.delete("lunch")
    teach(first=4)
    table.play()
    shown = [library.faces_of("lunch", match=number) for number in (1, 2, 3)]
    assert shown == [first, second, library.faces_of("lunch")]
    assert first["egg"] == second["jam"] != shown[2]["egg"]


def test_pictures_are_kept_once_and_only_while_their_matches_are(table):
    table.do("draft", deck="lunch").do("keep", name="lunch")
    assert past_decks.copies() == []
    for count in (20, 21):
        table.play().do("draft", deck="lunch").edit("egg", count=count).do("keep", name="lunch")
    assert past_decks.copies() == [("lunch", 2)]
    for number, left in ((2, [("lunch", 1)]), (1, [])):
        journal.delete(journal.find_match(str(number)))
        past_decks.tidy()
        assert past_decks.copies() == left
