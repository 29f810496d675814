"""A taught deck learns its view of an unread card that a player names."""

from contextlib import closing
from dataclasses import replace

import pytest

from filming import film, flip, sandwiches
from slapref.core.errors import BadInputError
from slapref.vision.decks import catalog, deck_file
from slapref.vision.messages import LearnView, WatchConfig
from slapref.vision.worker import VisionWorker


def teach(*kinds):
    lessons = [lesson for lesson in sandwiches().lessons if lesson.kind in kinds]
    deck_file.store(catalog.deck_path("lunch"), deck_file.TaughtDeck(lessons, {kinds[0]: 4}))


def played(name, *kinds):
    """Returns the cards that are read, while a player gives each unread one this name."""
    cards = []
    with closing(VisionWorker(WatchConfig("lunch"))) as worker:
        script = [flip(0.1 + 1.2 * n, kind, 0.2j * n, 2 * n) for n, kind in enumerate(kinds)]
        for report in worker.reports(film(*script)):
            for seen in report.observations:
                cards.append(seen.card)
                if not seen.card:
                    worker.obey(LearnView(seen.t, name))
    return cards


def test_a_named_view_is_read_at_once_and_later_until_it_is_removed():
    teach("jam", "egg")
    taught = catalog.deck_path("lunch").read_bytes()
    assert played("jam", "carrot", "egg", "carrot") == [None, "egg", "jam"]
    assert played("egg", "carrot") == ["jam"]
    ((view, kind),) = catalog.views("lunch").items()
    assert kind == "jam"
    catalog.remove_view("lunch", view)
    assert catalog.deck_path("lunch").read_bytes() == taught


@pytest.mark.parametrize("name", ["jam", "muncher-3"])
def test_no_view_is_learnt_that_looks_like_another_kind_or_is_of_no_kind(name):
    teach("jam", "muncher-1", "muncher-2")
    assert played(name, "muncher-3") == [None]
    assert not catalog.views("lunch")


def test_a_kind_keeps_its_newest_views_and_every_taught_picture(monkeypatch):
    teach("jam", "egg")
    views = [replace(each, kind="jam", learnt=True) for each in sandwiches().lessons[:5]]
    stored = [deck_file.encoded(view) for view in views]
    for view in stored:
        catalog.add_view("lunch", *view)
    assert list(catalog.views("lunch")) == [catalog.digest(png) for _, png in stored[2:]]
    monkeypatch.setattr(catalog, "MAX_PICTURES", 5)
    catalog.add_view("lunch", *deck_file.encoded(replace(views[0], kind="egg")))
    assert [each.learnt for each in deck_file.load("lunch").lessons] == [False] * 2 + [True] * 3
    with pytest.raises(BadInputError, match="has gone"):
        catalog.remove_view("lunch", catalog.digest(catalog.pngs_and_counts("lunch")[0][1][1]))
