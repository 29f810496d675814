"""Check-in, no-shows, missed rounds, and the cases that once gave wrong results."""

import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from hall import Hall, names, refused
from slapref.core.errors import BadInputError
from slapref.protocol.desk_commands import AnyDeskCommand, Slip
from slapref.protocol.desk_setup import Plan, Player
from slapref.tournament import entries, planning, rounds, rulings, views
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event

CASES = Path(__file__).with_name("desk_cases")


def case(name):
    """Return the event after a case's commands, and the refusals that they met."""
    desk, refusals = Desk(), []
    desk.add_names((CASES / name / "roster.csv").read_text().split()[1:])
    for line in (CASES / name / "commands.jsonl").read_text().splitlines():
        arguments = dict(TypeAdapter(AnyDeskCommand).validate_json(line))
        try:
            getattr(desk, arguments.pop("do"))(**arguments)
        except BadInputError as error:
            refusals.append(str(error))
    return desk.event, refusals


def rows(event):
    return {row["name"]: row for row in views.standings_view(event, True)}


def test_neither_of_two_absent_players_scores():
    event, (refusal,) = case("double-no-show-swiss")
    assert "mark them absent" in refusal
    assert [rows(event)[name]["points"] for name in ("Ana", "Cy")] == [0, 0]
    assert views.event_view(event)["matches"][0]["gone"] == ("Ana", "Cy")


def test_nobody_who_never_came_is_runner_up():
    event, refusals = case("double-no-show-knockout")
    assert [(name, row["rank"]) for name, row in rows(event).items()] == [
        ("Ben", 1), ("Cy", 2), ("Ana", 3), ("Di", 3),
    ]  # fmt: skip
    final = views.event_view(event)["matches"][2]
    assert (final["players"], final["walkover"], event.over, refusals) == (("Ben",), True, True, [])


def test_a_player_who_is_brought_back_at_once_plays_the_next_round():
    event, refusals = case("wrong-withdrawal")
    assert [each["how"] for each in rows(event)["Ana"]["rounds"]] == ["played", "due"]
    assert refusals == []


def test_six_players_have_four_rounds_with_no_rematch():
    event, refusals = case("six-player-rematch")
    assert (len({frozenset(match.players) for match in event.matches}), refusals) == (12, [])


def test_an_opponents_leaving_costs_nothing():
    event, refusals = case("buchholz-unplayed")
    before = rows(replace(event, scoring=1))["Ben"]
    after = rows(event)["Ben"]
    assert (before["rank"], after["rank"], refusals) == (4, 2, [])
    assert after["tie_breaks"][0] == before["tie_breaks"][0] + 1  # Flo's two rounds are draws


def test_unplayed_rounds_count_as_fide_counts_them():
    hall = Hall(boxes=0, rounds=3)
    desk = hall.desk
    desk.skip_round("P004")
    desk.decide(1, [1, 2], "slip")  # P001 beats P003
    desk.absent(2, ["P004"])  # P002 has a walkover
    desk.skip_round("P003", 3)
    hall.decide_all()
    told = {name: [each["how"] for each in row["rounds"]] for name, row in rows(desk.event).items()}
    assert told == {
        "P001": ["played", "played", "played"],
        "P002": ["walkover", "played", "bye"],
        "P003": ["played", "bye", "missed"],
        "P004": ["absent", "missed", "played"],
    }
    assert hall.points == {"P001": 3, "P002": 2, "P003": 1, "P004": 0}
    # P003's last round is a draw to P001, but P004 came back, so those two rounds stay nothing.
    # Each unplayed round of one's own is against a dummy with one's own points.
    opponents = {name: row["tie_breaks"][0] for name, row in rows(desk.event).items()}
    assert opponents == {"P001": 1.5 + 2 + 0, "P002": 2 + 3 + 2, "P003": 3 + 1 + 1, "P004": 3}


@pytest.mark.parametrize("paper", [(), (1, 2)])
def test_the_second_no_show_loses_the_walkover_after_it_has_set_off_a_round(paper):
    hall = Hall(boxes=0, rounds=3)
    hall.desk.set_tables(paper)
    hall.decide_round()
    first, second = hall.match(3)["players"]
    before = hall.points
    hall.desk.decide(4, [1, 2], "slip")
    hall.desk.withdraw(first)
    hall.desk.withdraw(second)
    assert [hall.points[name] for name in (first, second)] == [before[first], before[second]]


def test_a_walkover_of_an_earlier_round_stands_when_its_winner_leaves():
    hall = Hall(6, boxes=0, rounds=4)
    hall.desk.absent(1, ["P004"])
    hall.decide_round()
    hall.decide_round()
    hall.desk.withdraw("P001")
    assert hall.points["P001"] == 2


def test_a_player_who_comes_back_in_the_middle_of_a_round_waits_for_the_next():
    hall = Hall(6, boxes=0, rounds=3)
    hall.desk.withdraw("P006")
    hall.decide_round()
    hall.desk.decide(4, [1, 2], "slip")
    hall.desk.bring_back("P006")
    hall.decide_all()
    assert [r["how"] for r in rows(hall.desk.event)["P006"]["rounds"]] == [
        "absent",
        "missed",
        "played",
    ]


def test_a_match_that_nobody_reaches_is_void():
    hall = Hall(8, boxes=0, system="knockout")
    for number in (1, 2):
        hall.desk.absent(number, hall.match(number)["players"])
    assert (hall.match(5)["void"], hall.match(5)["players"]) == (True, ())
    assert hall.decide_all()["champions"] == ["P002"]


def test_round_one_pairs_only_those_who_checked_in_and_the_others_can_come_late():
    hall = Hall(8, start=False)
    hall.desk.check_in(names(6))
    assert "needs 3 tables and has 2" in views.arbiters_view(hall.desk, {})["warnings"][0]
    hall.desk.start()
    assert sorted(hall.points) == names(6)
    with refused("already"):
        hall.desk.add_names(["P007"])
    hall.desk.check_in(["P007"])
    assert [player.name for player in hall.view["absent"]] == ["P008"]
    assert views.event_view(hall.desk.event)["absent"] == ()
    hall.play_out()
    assert rows(hall.desk.event)["P007"]["played"] > 0


def test_a_late_entry_in_the_last_round_is_warned_of():
    hall = Hall(boxes=0)
    assert not hall.view["late_entry_warning"]
    hall.decide_round()
    assert "plays no match" in hall.view["late_entry_warning"]


def test_a_missed_round_of_a_round_robin_is_made_up():
    hall = Hall(system="round-robin")
    hall.desk.skip_round("P001")
    with refused("has been paired"):
        hall.desk.skip_round("P001", 1)
    hall.play_out()
    assert rows(hall.desk.event)["P001"]["rounds"][1]["how"] == "missed"
    assert hall.points == {"P001": 3, "P002": 2, "P003": 1, "P004": 0}


def test_slips_go_in_all_or_none_and_only_once():
    hall = Hall(6, boxes=0, rounds=1)
    a, b, c = (match["games"][0]["id"] for match in hall.view["matches"])
    slips = [Slip(game=a, places=[1, 2]), Slip(game=b, places=[2, 1])]
    with refused("^match 3: the places"):
        hall.desk.enter_slips([*slips, Slip(game=c, places=[3, 1])])
    assert not hall.match(1)["places"]
    hall.desk.enter_slips(slips)
    hall.desk.enter_slips(slips)
    assert hall.notes("routine") == [
        "Slips entered for match 1, 2: From the slip",
        "The event started",
    ]
    with refused("^match 1: .* another result"):
        hall.desk.enter_slips([Slip(game=a, places=[2, 1])])
    hall.desk.enter_slips([Slip(game=c, absent=["P003", "P006"])])
    assert hall.view["champions"] == ["P001", "P005"]


def test_a_larger_tables_slips_have_the_places_of_those_who_came():
    hall = Hall(3, boxes=0, seats=3, games=2, rounds=1)
    games = hall.match(1)["games"]
    assert [game["players"] for game in games] == [
        ("P001", "P002", "P003"),
        ("P002", "P003", "P001"),
    ]
    hall.desk.enter_slips([Slip(game=g["id"], places=[2, 1], absent=["P001"]) for g in games])
    assert hall.points == {"P003": 2, "P002": 1, "P001": 0}


@settings(max_examples=150)
@given(
    st.sampled_from(["swiss", "knockout", "round-robin"]),
    st.integers(3, 12),
    st.integers(2, 4),
    st.sampled_from([0, 4]),
    st.integers(0, 9999),
)
def test_an_absent_player_never_scores_or_advances(system, players, seats, cut, seed):
    chance = random.Random(seed)
    plan = Plan(system=system, seats=seats, advance=seats // 2, cut=cut, third_place=True)
    event = planning.replanned(Event("e", "", (), players=tuple(map(Player, names(players)))), plan)
    event = rounds.moved_on(planning.started(event))
    missing = chance.sample(names(players), chance.randrange(1, players - 1))
    for name in missing:  # some are withdrawn, and the others marked absent match by match
        if chance.random() < 0.5:
            event = rounds.moved_on(entries.withdrawn(event, name))
    while not event.over:
        if tie := rounds.tie_at_cut(event, event.division("")):
            event = replace(event, chosen=(*event.chosen, *tie.players[: tie.places]))
        with suppress(IndexError):
            match = chance.choice([match for match in event.matches if match.is_open])
            if absent := [name for name in event.names(match.present) if name in missing]:
                event = rulings.with_absent(event, match.number, absent)
            else:
                game = next(game for game in match.games if not game.places)
                places = chance.sample(range(1, len(game.players) + 1), len(game.players))
                event = rulings.with_game_result(event, game.id, places, "test")
        event = rounds.moved_on(event)
    view = views.event_view(event)
    # A walkover or a bye can hide an absence from the desk, until it is told of one.
    known = {name for match in view["matches"] for name in match["gone"]}
    known |= {player.name for player in event.players if player.withdrawn}
    assert known.isdisjoint(view["champions"])
    for match in view["matches"]:
        assert set(match["gone"]).isdisjoint(match["through"])
    for row in view["standings"]:
        if row["name"] in known:
            assert (row["points"], row["played"]) == (0, 0)
    came = [row["rank"] for row in view["standings"] if row["name"] not in missing]
    assert all(row["rank"] > max(came) for row in view["standings"] if row["name"] in known)
