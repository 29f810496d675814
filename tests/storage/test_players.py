"""Players' statistics agree with the stored matches, whatever is done to either."""

import math
import shutil
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from past_matches import store
from slapref.core.errors import BadInputError
from slapref.storage import between_games, careers, history, journal
from slapref.storage.between_games import HeadStartOffer, TallyLine
from slapref.storage.careers import Rivalry
from slapref.storage.players import Players
from slapref.storage.results import ResultCache

ANA_WINS, BEN_WINS = {"Ana": 400, "Ben": 630}, {"Ana": 500, "Ben": 450}
RELEASED = Path(__file__).parents[1] / "released" / "format-1" / "homes"


def players(cache=None):
    return Players((cache or ResultCache()).results(math.inf))


def career(name, cache=None):
    return careers.career(players(cache), name)


def record(name, cache=None):
    it = career(name, cache)
    return it.player.games, it.player.wins, it.races


def proud_of():
    everyone = players()
    return between_games.proud_of(everyone, everyone.results.read[-1])


def test_a_page_adds_up_games_races_bests_and_rivals():
    store(ANA_WINS)
    store({"ana": 380, "Ben": 600, "Cy": 700}, races=4)
    store(BEN_WINS)
    store(BEN_WINS, races=1, then=())
    ana = career("ANA")
    assert (ana.player.name, *record("Ana"), ana.unfinished) == ("Ana", 3, 2, 7, 1)
    assert [(best.value, best.match) for best in ana.bests] == [(380, 2), (4, 2), (2, 1), (2, 2)]
    assert ana.rivals == [Rivalry("Ben", 3, 2, 1), Rivalry("Cy", 1, 1, 0)]
    assert [each.outcome for each in ana.recent] == ["unfinished", "played", "won", "won"]


def test_a_draw_is_a_game_that_nobody_won():
    store(ANA_WINS, races=0)
    assert career("Ana").rivals == [Rivalry("Ben", 1, 0, 0)]


@pytest.mark.parametrize("flag", ["simulated", "headless", "recorded", "coached"])
def test_only_real_games_count_but_a_coached_player_is_known(flag):
    store(ANA_WINS)
    path = store({"Ana": 300, "Cy": 500}, **{flag: True})
    assert record("Ana") == (1, 1, 3)
    assert ("Cy" in players().names) == (flag == "coached")
    assert history.heading(journal.read_match(path)).occasion == history.OCCASIONS[flag]


@pytest.mark.parametrize("old", ["turns", "slam", "table"])
def test_the_first_release_s_matches_agree_with_their_summaries(home, old):
    shutil.copytree(RELEASED / old, home)
    results = ResultCache().results(math.inf)
    summaries = [history.summary(journal.read_match(p)) for p in journal.stored_matches().values()]
    assert len(summaries) > 1
    assert [[s.score for s in each.seats] for each in results.read] == [
        each.players for each in summaries
    ]


def test_a_name_comes_back_with_its_voice_and_head_start_even_after_a_merge():
    store({"Ana": 400, "Siobhan": 700}, header=["head_start 0 150"], spoken=["Ana", "Shivawn"])
    store({"Ana": 400, "Sioban": 700})
    players().merge("Sioban", "siobhan")
    it = career("Siobhan").player
    assert (it.name, it.say_as, it.head_start_ms, it.games) == ("Siobhan", "Shivawn", 150, 2)
    assert career("Siobhan").bests[0].value == 700


def test_renaming_merging_and_deleting_leave_the_journals_as_they_were():
    paths = [store(ANA_WINS), store({"Anna": 400, "Ben": 600}), store({"Ben": 400, "Cy": 600})]
    before = [path.read_bytes() for path in paths]
    players().merge("Anna", "Ana")
    players().rename("Ana", " Hannah ")
    players().delete("Cy")
    assert players().names == ["Ben", "Hannah"]
    assert (record("Hannah"), record("Ben")) == ((2, 2, 6), (3, 1, 3))
    assert career("Ben").rivals == [Rivalry("Hannah", 2, 0, 2)]
    assert [path.read_bytes() for path in paths] == before


@pytest.mark.parametrize("change", [("delete", "Ana"), ("rename", "Ana", "Hannah")])
def test_a_name_that_was_given_up_starts_afresh_even_under_a_reused_number(change):
    cache = ResultCache()
    store(ANA_WINS, started="2026-05-01T18:00:00+01:00")
    newest = store(ANA_WINS, started="2026-05-01T18:10:00+01:00")
    getattr(players(cache), change[0])(*change[1:])
    journal.delete(newest)
    assert store(BEN_WINS, started="2026-05-08T18:00:00+01:00") == newest
    assert (record("Ana", cache), record("Ben", cache)) == ((1, 0, 0), (2, 1, 3))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (("rename", "Ana", "ben"), "Ben has played already"),
        (("rename", "Ana", " "), "cannot name a player"),
        (("rename", "Ana", "x" * 41), "cannot name a player"),
        (("merge", "Ana", "Ben"), "played each other in match 1"),
        (("merge", "Ana", "ana"), "the same player"),
        (("merge", "Ana", "Zed"), "nobody called Zed"),
        (("delete", "Zed"), "nobody called Zed"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(change, why):
    store(ANA_WINS)
    with pytest.raises(BadInputError, match=why):
        getattr(players(), change[0])(*change[1:])
    assert players().names == ["Ana", "Ben"]


def test_no_name_is_changed_until_every_match_has_been_read():
    cache = ResultCache()
    store(ANA_WINS)
    players(cache)
    store(ANA_WINS)
    with pytest.raises(BadInputError, match="still being read"):
        Players(cache.results(0)).delete("Ana")


@pytest.mark.parametrize(
    ("text", "why"), [('{"format": 2, "matches": 1}', "Upgrade"), ('{"matches": [', "damaged")]
)
def test_a_file_of_names_that_cannot_be_read_is_refused_and_kept(home, text, why):
    store(ANA_WINS)
    (home / "players.json").write_text(text)
    with pytest.raises(BadInputError, match=why):
        players()
    assert (home / "players.json").read_text() == text


def test_the_cache_outlives_a_restart_forgets_a_deleted_match_and_can_be_damaged(home):
    paths = [store(ANA_WINS), store(BEN_WINS)]
    assert ResultCache().results(0).waiting == 2
    whole = ResultCache().results(math.inf)
    assert ResultCache().results(0) == whole
    (home / "results.cache").write_bytes(b"not a database" * 99)
    assert ResultCache().results(math.inf) == whole
    journal.delete(paths[1])
    assert ResultCache().results(0).read == whole.read[:1]


def test_a_damaged_match_is_counted_as_unreadable():
    store(ANA_WINS).write_bytes(b"not a database" * 99)
    store(ANA_WINS)
    assert (players().results.unreadable, record("Ana")) == (1, (1, 1, 3))


def test_reactions_go_by_week_in_the_order_of_play_whatever_the_clock_said():
    for day, ms in (("2026-05-05", 700), ("2026-05-07", 600)):
        store({"Ana": 400, "Ben": ms}, started=f"{day}T18:00:00+00:00")
    (trend,) = career("Ben").trends
    assert (trend.by, [point.usual_ms for point in trend.points]) == ("game", [700, 600])
    for day, ms in (("1970-01-01", 550), ("2026-05-20", 500)):
        store({"Ana": 400, "Ben": ms}, started=f"{day}T18:00:00+00:00")
    (trend,) = career("Ben").trends
    assert [(point.day, point.usual_ms) for point in trend.points] == [
        (date(2026, 5, 4), 650), (None, 550), (date(2026, 5, 18), 500),
    ]  # fmt: skip


def test_tonight_runs_past_midnight_and_back_to_a_long_break_or_the_switching_on():
    now = datetime.fromisoformat("2026-05-02T00:30:00+00:00")
    for hours, times in ((9, ANA_WINS), (3, BEN_WINS), (2, BEN_WINS), (0.2, ANA_WINS)):
        store(times, started=(now - timedelta(hours=hours)).isoformat())

    def tally(now, hours_on):
        return between_games.tonight(players(), now, now - timedelta(hours=hours_on))

    assert tally(now, 99) == [TallyLine("Ben", 3, 2), TallyLine("Ana", 3, 1)]
    assert tally(now, 1) == [TallyLine("Ana", 1, 1), TallyLine("Ben", 1, 0)]
    assert tally(now + timedelta(hours=5), 99) == tally(now - timedelta(days=9), 99) == []


def test_a_head_start_is_offered_after_three_losses_and_only_to_a_slower_player():
    def offer(game="slamwich", **seated):
        return between_games.head_start_offer(players(), game, seated or {"Ana": 0, "Ben": 0})

    store(ANA_WINS)
    store(ANA_WINS)
    assert offer() is None
    store(ANA_WINS)
    assert offer() == HeadStartOffer("Ben", 200, 630, "Ana", 400)
    assert offer(Ana=0, Ben=200) is offer(Ben=0, Cy=0) is offer("snap") is None
    store(ANA_WINS, header=["head_start 100 200"])
    assert offer(Ana=100, Ben=200).ms == 300
    for _ in range(3):
        store(ANA_WINS, header=["head_start 0 300"])
        assert offer(Ana=0, Ben=250) is None


def test_two_slower_players_are_offered_head_starts_a_game_apart():
    def offered(ben):
        seated = {"Ana": 0, "Ben": ben, "Cy": 0}
        offer = between_games.head_start_offer(players(), "slamwich", seated)
        return offer and (offer.name, offer.ms)

    for _ in range(3):
        store(ANA_WINS | {"Cy": 520})
    assert (offered(0), offered(200)) == (("Ben", 200), None)
    store(ANA_WINS | {"Cy": 520}, header=["head_start 0 200 0"])
    assert offered(200) == ("Cy", 100)


def test_everyone_has_something_true_to_be_proud_of():
    store({"Ana": 400, "Ben": 630, "Cy": None})
    assert proud_of() == ["A first win!", "A slap in 630 ms", "Played game number 1"]
    store({"Ana": 400, "Ben": 600, "Cy": None})
    assert proud_of() == ["2 wins in a row", "Fastest slap yet: 600 ms", "Played game number 2"]
    store({"Ana": 300, "Ben": 500, "Cy": None}, coached=True)
    assert proud_of() == ["The fastest slap: 300 ms", "A slap in 500 ms", "Joined in"]
