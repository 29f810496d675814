"""What leaves the desk: the published file, the CSV, the slips' rules and the public's names."""

import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hall import Hall
from slapref.core.names import folded
from slapref.protocol.desk_setup import Display, Plan, Player
from slapref.rules.games import GAMES
from slapref.rules.settings import YOUNG_CHILDREN
from slapref.tournament import publishing, spreadsheet
from slapref.tournament.public_names import public_players, short_names
from slapref.tournament.public_views import clock_view
from slapref.tournament.slips import slip_rules

MARKUP = "<img/src=x/onerror=alert(1)>"


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.pieces = set(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.pieces.append(data)


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def day_of(players, **plan):
    hall = Hall([], start=False, **plan)
    hall.desk.add_players(players)
    hall.desk.start()
    return hall


@pytest.fixture
def day():
    """Two divisions, each a Swiss and a cut of four. Ben misses his first match."""
    first = ["Ana", "Ben", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo"]
    players = [
        Player(f"{name} Surname", "Rooks", division="Under 8" if n < 6 else "Under 10")
        for n, name in enumerate(first)
    ]
    hall = day_of(players, rounds=2, cut=4, third_place=True)
    hall.desk.absent(2, ["Ben Surname"])
    hall.play_out()
    return hall.desk.event


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Ana Alder", "Ben van der Berg", "Cy"], ["Ana A.", "Ben B.", "Cy"]),
        (["Alexandra Montgomery", "Alexandra Montague"], ["Alexandra Montg.", "Alexandra Monta."]),
        (["Ana Lo", "Ana Li", "Ana Moss"], ["Ana L. (2)", "Ana L. (1)", "Ana M."]),
        (["Alder, Ana", "Ben Birch (Year 4)", "Cy Cole 2"], ["Ana A.", "Ben B.", "Cy C."]),
        (["Sam Smith (3B)", "Sam Smith (4A)"], ["Sam S. (1)", "Sam S. (2)"]),
        (["Ana", "Ana A.", "Łucja Żak"], ["Ana", "Ana A.", "Łucja Ż."]),
    ],
)
def test_short_names_tell_players_apart_and_give_no_whole_surname(names, short):
    assert short_names(names) == short


WORDS = st.sampled_from(["Ana", "ana", "A.", "Al", "Alder", "(1)", ",", "Player", "1", "(", "ß"])
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(st.tuples(NAMES, st.booleans()), unique_by=lambda it: folded(it[0])), st.booleans())
def test_no_two_players_are_ever_shown_alike(entries, full):
    players = tuple(Player(name, consent=consent) for name, consent in entries)
    shown = {folded(player.name) for player in public_players(players, full)}
    assert len(shown - {""}) == len(players)


def test_the_file_has_each_division_stage_walkover_and_players_rounds(day):
    text = Read(publishing.page(day)).text
    under_8, under_10 = text.split("Under 8")[-1].split("Under 10")
    assert "Champion: Ana S." in under_8
    assert "Champion: Gus S." in under_10
    for words in ("Semi-finals", "Third place", "The top 4 went on", "Each player's rounds"):
        assert words in under_8
        assert words in under_10
    assert "Match 2 Walkover Ben S. absent Eli S. 1st" in under_8
    assert "Ben S. Round 1 Eli S. Absent" in under_8
    assert "Eli S. Round 1 Ben S. Walkover" in under_8
    assert "Surname" not in text
    assert "Ana Surname" in Read(publishing.page(day, full_names=True)).text


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("plan", [{"cut": 4}, {"system": "knockout"}, {"system": "round-robin"}])
def test_a_player_without_consent_is_nowhere_in_the_file_and_nor_is_a_reason(plan, full):
    shy = Player("Ana Alderson", "Hill School", consent=False, columns=(("Year", "Reception"),))
    others = [Player("Ana Alder", consent=True), Player("Ben Birch"), Player("Cy Cole")]
    hall = day_of([shy, *others], **plan)
    hall.desk.decide(1, [1, 2], "Felt unwell")
    early = publishing.page(hall.desk.event, full)
    hall.play_out(lambda name: (name != shy.name, name))
    for html in (early, late := publishing.page(hall.desk.event, full)):
        assert not [word for word in ("Alders", "Hill", "Reception", "unwell") if word in html]
        assert ("Ana Alder" if full else "Ana A.") in html
    assert "Champion: Player 1" in Read(late).text


def test_names_stay_text_in_a_file_that_runs_and_fetches_nothing():
    players = [Player(name, MARKUP, division=MARKUP) for name in (MARKUP, "{{7*7}}", '"><script>')]
    hall = day_of(players, name=f"</title>{MARKUP}", system="knockout")
    hall.play_out()
    read = Read(html := publishing.page(hall.desk.event))
    assert all(player.name in read.text for player in players)
    assert not read.tags & {"img", "script", "link", "iframe"}
    assert not [word for word in ("url(", "@import") if word in html]
    anchors = {f"#{value}" for name, value in read.attributes if name == "id"}
    assert {value for name, value in read.attributes if name in ("href", "src")} <= anchors


def test_the_csv_adds_divisions_and_stages_after_its_old_columns(day):
    results = [row for row in rows(spreadsheet.results_csv(day)) if row["Game"] == "match"]
    assert [*results[0]][10:13] == ["Game id", "Digest", "Division"]
    missed = [(row["Player"], row["How"], row["Points"]) for row in results if row["Match"] == "2"]
    assert missed == [("Ben Surname", "absent", "0"), ("Eli Surname", "walkover", "1")]
    assert {(row["Stage"], row["Round name"]) for row in results} == {
        *(("swiss", f"Round {number}") for number in (1, 2)),
        *(("knockout", name) for name in ("Semi-finals", "Final", "Third place")),
    }
    first, _, third, *_, last = rows(spreadsheet.standings_csv(day))[:6]
    assert [*first.values()][-6:] == ["", "Under 8", "", "", "1", "Final"]
    assert third["Reached"] == "Third place"
    assert (last["Rank"], last["Rank at the cut"], last["Reached"]) == ("6", "", "")


def test_a_division_cannot_run_as_a_formula():
    event = day_of([Player(name, division="=1+1") for name in "AB"])
    event.play_out()
    for write in (spreadsheet.results_csv, spreadsheet.standings_csv):
        assert {row["Division"] for row in rows(write(event.desk.event))} == {"'=1+1"}


def test_a_slip_states_the_deal_for_each_size_of_table_and_the_house_rules():
    rules = (*YOUNG_CHILDREN, "limit_s=300", "heal=on", "slap_on=bacon/egg", "tie=slap-off")
    two, three = slip_rules(Plan(seats=3, rules=rules))
    assert (two["players"], three["players"]) == (2, 3)
    assert two["deal"][0] == "Leave out the Munchers."
    assert two["deal"] != three["deal"]
    assert "After 5 minutes" in two["ending"]
    assert two["house_rules"] == [
        "A late slap is forgiven for: three quarters of a second.",
        "Slap bacon on egg.",
        "A player who is out may slap back in.",
        "After a tie: race to a beep.",
    ]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_slip(game):
    (rules,) = slip_rules(Plan(game=game))
    assert "cards each." in " ".join(rules["deal"])
    assert "After 10 minutes" in rules["ending"]
    assert rules["house_rules"] == []


def test_the_clock_runs_down_to_nothing_and_stands_while_paused():
    running = Display(clock_s=600, clock_from=1000)
    assert [clock_view(running, now)["left_s"] for now in (900, 1000.5, 1599, 1700)] == [
        600,
        600,
        1,
        0,
    ]
    assert clock_view(Display(clock_s=75), 5000) == {"left_s": 75, "running": False}
