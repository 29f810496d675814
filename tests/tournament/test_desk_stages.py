"""Divisions, groups, the top cut, later changes to the plan, and the forecast."""

from collections import Counter
from dataclasses import replace

import pytest

from hall import Hall, names, refused
from slapref.protocol.desk_setup import DivisionPlan, Plan
from slapref.tournament import views
from slapref.tournament.desk import Desk


def knockout(hall):
    return [match for match in hall.view["matches"] if match["stage"] == "knockout"]


def replan(hall, **changes):
    hall.desk.set_plan(replace(hall.desk.event.plan, **changes))


def in_divisions(sizes, boxes=3, **plan):
    hall = Hall(sum(sizes.values()), boxes, start=False, **plan)
    for name, division in zip(names(200), Counter(sizes).elements(), strict=False):
        hall.desk.set_player(name, division)
    return hall


def test_a_cut_is_seeded_from_the_standings_and_its_knockout_gives_the_top_ranks():
    hall = Hall(6, system="round-robin", cut=4, third_place=True)
    while not knockout(hall):
        hall.decide_round()
    assert [match["players"] for match in knockout(hall)[:2]] == [
        ("P001", "P004"),
        ("P002", "P003"),
    ]
    view = hall.play_out(lambda name: -int(name[1:]))
    assert [m["round_name"] for m in knockout(hall)[1:]] == ["Semi-finals", "Final", "Third place"]
    ranked = [(row["rank"], row["opening_rank"], row["points"]) for row in view["standings"]]
    assert ranked == [(1, 4, 2), (2, 3, 3), (3, 2, 4), (4, 1, 5), (5, 5, 1), (6, 6, 0)]
    reached = [row["reached_name"] for row in view["standings"]]
    assert reached == ["Final", "Final", "Third place", "Third place", "", ""]
    assert view["champions"] == ["P004"]
    assert Desk().event == hall.desk.event


def test_a_tie_at_the_cut_waits_for_the_arbiter():
    hall = Hall(6, rounds=1, cut=2)
    view = hall.play_out()
    tie = {"names": ("P001", "P002", "P003"), "places": 2, "group": 0}
    assert (view["over"], view["round_due"], view["divisions"][0]["tie_at_cut"]) == (
        False,
        False,
        tie,
    )
    for wrong in (["P001"], ["P001", "P004"]):
        with refused("Choose 2 of P001, P002, P003"):
            hall.desk.settle_cut(wrong, "Play-off")
    hall.desk.settle_cut(["P003", "P002"], "Play-off")
    assert hall.play_out()["champions"] == ["P002"]
    assert hall.notes("ruling") == ["The tie at the cut went to P003, P002: Play-off"]


@pytest.mark.parametrize(("players", "groups"), [(8, 2), (11, 3), (16, 4)])
def test_each_group_sends_the_same_number_through_and_they_start_apart(players, groups):
    hall = Hall(players, system="round-robin", groups=groups, cut=2 * groups)
    view = hall.play_out()
    group = {row["name"]: row["group"] for row in view["standings"]}
    assert [group[name] for name in names(2 * groups)] == [
        *range(1, groups + 1),
        *range(groups, 0, -1),
    ]
    assert sorted(row["name"] for row in view["standings"] if row["in_cut"]) == names(2 * groups)
    for match in view["matches"]:
        among = {group[name] for name in match["players"]}
        if match["stage"] == "round-robin":
            assert among == {match["group"]}
        elif not match["feeds"]:
            assert len(among) == len(match["players"])


def test_divisions_share_the_tables_and_keep_their_own_rounds_and_ranks():
    own = (DivisionPlan("Under 8", cut=0),)
    hall = in_divisions({"Under 10": 8, "Under 8": 4}, cut=2, divisions=own)
    hall.desk.start()
    assert hall.due(1)[0].title == "Under 8, Round 1, game 1 of 1"
    with refused("no division ''. Choose 'Under 8' or 'Under 10'"):
        hall.desk.add_names(["Late"])
    with refused("Undo the start"):
        hall.desk.set_player("P001", "Under 8")
    hall.play_out()
    if tie := hall.view["divisions"][1]["tie_at_cut"]:
        hall.desk.settle_cut(tie["names"][: tie["places"]], "By lot", "Under 10")
    view = hall.play_out()
    assert [(each["rounds"], each["champions"]) for each in view["divisions"]] == [
        (["Round 1", "Round 2"], ["P009"]),
        (["Round 1", "Round 2", "Round 3", "Final"], ["P001"]),
    ]
    division = {row["name"]: row["division"] for row in view["standings"]}
    assert all(division[name] == m["division"] for m in view["matches"] for name in m["players"])


def test_a_player_alone_in_a_division_stops_the_start():
    with refused("P005 has no division"):
        in_divisions({"Juniors": 4, "": 1}).desk.start()


def test_the_name_the_rounds_and_the_cut_can_change_after_the_start():
    hall = Hall(8, rounds=3)
    hall.decide_round()
    hall.decide_round()
    replan(hall, name="Cup", rounds=2, cut=2)
    assert hall.notes("ruling")[0] == "The plan changed: it is called Cup, 2 rounds, a cut to 2"
    assert hall.view["rounds"] == ["Round 1", "Round 2", "Final"]
    replan(hall, rounds=3)
    assert hall.view["rounds"] == ["Round 1", "Round 2", "Round 3"]
    hall.begin(1)
    with refused("play has begun in match 9"):
        replan(hall, rounds=2)
    with refused("locked"):
        replan(hall, games=3)
    replan(hall, cut=0)
    assert hall.play_out()["over"]
    replan(hall, rounds=4)
    assert (hall.view["over"], hall.view["round"]) == (False, 4)


def test_a_match_for_third_place_can_be_added_after_the_final():
    hall = Hall(system="knockout")
    hall.play_out()
    replan(hall, third_place=True)
    assert [row["rank"] for row in hall.play_out()["standings"]] == [1, 2, 3, 4]
    with refused("has begun"):
        replan(hall, third_place=False)


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"cut": 1}, "cut cannot be 1"),
        ({"system": "round-robin", "groups": 3, "cut": 4}, "multiple"),
    ],
)
def test_stages_that_cannot_be_played_are_refused(plan, words):
    with refused(words):
        Desk().set_plan(Plan(**plan))


@pytest.mark.parametrize(
    "plan",
    [
        {"system": "knockout", "third_place": True},
        {"system": "knockout", "seats": 4, "advance": 2},
        {"system": "round-robin", "groups": 2, "cut": 4},
        {"system": "swiss"},
    ],
)
def test_the_forecast_has_as_many_rounds_as_are_played(plan):
    hall = Hall(11, start=False, **plan)
    (ahead,) = views.arbiters_view(hall.desk, {})["forecast"]["divisions"]
    hall.desk.start()
    assert len(hall.play_out()["rounds"]) == ahead["rounds"] + ahead["knockout_rounds"]


def test_the_forecast_counts_the_wait_for_tables():
    hall = in_divisions({"A": 8, "B": 4}, rules=("limit_s=360",))
    ahead = views.arbiters_view(hall.desk, {})["forecast"]
    # Six tables' worth twice, and four once, on three tables: six sittings of ten minutes.
    assert (ahead["tables"], ahead["tables_wanted"], ahead["minutes"]) == (3, 6, 60)


def test_turns_at_the_box_are_shared_out():
    hall = Hall(8, boxes=1, start=False, system="round-robin", rounds=4)
    hall.desk.set_tables(paper=[2, 3, 4])
    hall.desk.start()
    view = hall.decide_all()
    turns = Counter(name for m in view["matches"] if m["table"] == 1 for name in m["players"])
    assert len(turns) >= 6
    assert max(turns.values()) <= 2


@pytest.mark.parametrize("system", ["swiss", "knockout"])
def test_two_players_or_two_tables_are_swapped_until_play_begins(system):
    hall = Hall(8, boxes=4, system=system)
    hall.decide_round()
    (a, b), (c, d) = (hall.due(table)[0].players for table in (1, 2))
    hall.desk.swap_players(b, c)
    assert [set(hall.due(table)[0].players) for table in (1, 2)] == [{a, c}, {b, d}]
    hall.desk.swap_tables(1, 2)
    assert [set(hall.due(table)[0].players) for table in (1, 2)] == [{b, d}, {a, c}]
    hall.begin(1)
    with refused("has begun"):
        hall.desk.swap_players(a, b)
    with refused("has begun"):
        hall.desk.swap_tables(1, 2)
    assert (hall.play_out()["over"], hall.fates) == (True, [])


def test_a_round_is_paired_again_from_a_mended_result():
    hall = Hall(boxes=0)
    hall.decide_round()
    hall.desk.decide(1, [2, 1], "Misread")
    assert set(hall.match(3)["players"]) == {"P001", "P002"}
    hall.desk.pair_again()
    assert set(hall.match(3)["players"]) == {"P002", "P003"}


def test_a_mended_result_that_changes_the_cut_is_pointed_out():
    hall = Hall(boxes=0, rounds=1, cut=2)
    hall.decide_round()
    hall.desk.decide(1, [2, 1], "Misread")
    assert hall.view["divisions"][0]["cut_outdated"]
    hall.desk.pair_again()
    assert hall.match(3)["players"] == ("P002", "P003")
    assert not hall.view["divisions"][0]["cut_outdated"]
