"""The desk's core: results, sudden death, overruling, withdrawals, challenges and the store."""

import csv
import io
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hall import Hall, digest_of, refused
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import Challenge, Result, Ruling, Score
from slapref.tournament import archive, spreadsheet, store, views
from slapref.tournament.desk import Desk
from slapref.tournament.scoring import points


def level(_):
    return 0


def upset(name):
    return -int(name[1:])


def test_a_table_gets_its_whole_match_with_seats_rotated_and_rules_locked():
    hall = Hall(3, seats=3, games=3, rules=("tie_ms=5", "slap_in=on"))
    games = hall.due(1)
    assert [game.players[0] for game in games] == ["P001", "P002", "P003"]
    assert games[1].title == "Round 1, game 2 of 3"
    assert {"tie_ms=5", "limit_s=600", "slap_in=on"} <= set(games[0].rules)
    pins = {hall.orders[1].steward_pin, hall.orders[2].steward_pin, hall.orders[1].arbiter_pin}
    assert len(pins) == 3
    with refused("locked"):
        hall.desk.set_plan(Plan())


def test_matches_go_to_boxes_first_then_to_slips_and_wait_for_a_free_table():
    hall = Hall(10, boxes=3, start=False)
    hall.desk.set_tables(paper=[7], closed=[2])
    hall.desk.start()
    assert [match["table"] for match in hall.view["matches"]] == [1, 3, 7, 0, 0]
    hall.play(3)
    assert hall.match(4)["table"] == 3


def test_a_result_counts_once_through_repeats_and_restarts():
    hall = Hall(games=2)
    result = hall.play(1)
    hall.restart()
    other = result.model_copy(update={"places": (2, 1), "digest": "f" * 64})
    hall.say(1, results=(result, result, other))
    assert hall.match(1)["points"] == [1, 0]
    assert set(hall.orders[1].stored) == {result.game}
    assert hall.fates == ["another result came first"]
    assert store.digests() == {result.game: result.digest}


def test_a_table_cannot_report_or_score_another_tables_game():
    hall = Hall()
    theirs = hall.due(2)[0]
    score = Score(game=theirs.id, phase="play", hands=(1, 2))
    hall.say(1, results=(hall.result(theirs, upset),), score=score)
    assert hall.orders[1].stored == (theirs.id,)
    assert hall.fates == ["this table was not given that game"]
    assert [shown["hands"] for shown in views.scores(hall.desk)] == [(), ()]
    assert store.digests() == {}
    hall.play(2)
    assert hall.match(2)["places"] == (1, 2)


@pytest.mark.parametrize("places", [(), (1,), (0, 1), (2, 2), (1, 3), (1, 2, 3)])
def test_a_misshapen_result_is_kept_but_not_counted(places):
    hall = Hall()
    hall.say(1, results=(Result(game=hall.due(1)[0].id, places=places, hands=(), digest=""),))
    assert hall.fates == ["its places do not fit the players"]
    assert not hall.match(1)["places"]


def test_a_late_result_never_replaces_one_entered_by_hand():
    hall = Hall()
    game = hall.due(1)[0]
    hall.desk.enter(game.id, [2, 1], "The box froze")
    hall.say(1, results=(hall.result(game),))
    assert hall.match(1)["places"] == (2, 1)
    assert hall.fates == ["a result had been entered by hand"]
    assert hall.match(1)["games"][0]["digest"] == store.digests()[game.id]


def test_after_a_move_only_the_new_table_counts():
    hall = Hall(boxes=3)
    old = hall.due(1)[0]
    with refused("table 2 has match 2"):
        hall.desk.move(1, 2)
    hall.desk.move(1, 3)
    hall.say(1, results=(hall.result(old, upset),))
    hall.play(3)
    assert hall.fates == ["the game had been called off"]
    assert hall.match(1)["places"] == (1, 2)


def test_a_result_from_a_past_event_is_kept_with_that_event():
    hall = Hall()
    game, past = hall.due(1)[0], hall.desk.event
    hall.desk.new_event()
    hall.say(1, results=(hall.result(game),))
    assert store.digests() == {game.id: digest_of(game.id)}
    assert archive.load(hall.desk.store, past.id) == past


def test_a_result_that_cannot_be_stored_is_not_acknowledged():
    hall = Hall()
    hall.desk.store._database.execute("pragma query_only = on")
    result = hall.play(1)
    assert (hall.orders[1].stored, hall.match(1)["places"]) == ((), ())
    assert "cannot write" in hall.desk.trouble
    hall.desk.store._database.execute("pragma query_only = off")
    hall.say(1, results=(result,))
    assert (hall.orders[1].stored, hall.match(1)["places"]) == ((result.game,), (1, 2))
    assert not hall.desk.trouble


def test_points_are_shared_in_a_draw_and_spread_over_a_short_table():
    assert points((5, 3, 1, 0), (1, 1, 3, 4)) == [4, 4, 1, 0]
    assert points((3, 2, 1, 0), (2, 3, 1)) == [1.5, 0, 3]
    assert points((1, 0), (1,)) == [1]


def test_sudden_death_is_between_those_level_at_the_cut_until_they_are_parted():
    hall = Hall(8, seats=4, advance=2, system="knockout")
    first, second, third, _ = hall.due(1)[0].players
    hall.play(1, lambda name: {first: 0, second: 1, third: 1}.get(name, 2))
    hall.play(1, level)
    (game,) = hall.due(1)
    assert set(game.players) == {second, third}
    assert game.title.endswith("sudden death")
    hall.play(1, upset)
    assert hall.match(1)["through"] == (first, third)


def test_a_draw_stands_in_a_swiss():
    hall = Hall(2)
    assert hall.play_out(level)["champions"] == ["P001", "P002"]


def test_overruling_a_drawn_game_calls_off_its_sudden_death():
    hall = Hall(2, system="knockout")
    drawn = hall.play(1, level)
    hall.play(1)
    hall.desk.enter(drawn.game, [2, 1], "Miscounted")
    assert hall.view["champions"] == ["P002"]
    assert len(hall.match(1)["games"]) == 1


def test_overruling_a_knockout_reseats_a_match_that_has_not_begun():
    hall = Hall(system="knockout")
    semi = hall.play(1)
    hall.play(2)
    before = hall.due(1)[0]
    hall.desk.enter(semi.game, [2, 1], "Wrong seats")
    after = hall.due(1)[0]
    assert (before.players, after.players) == (("P001", "P002"), ("P004", "P002"))
    assert before.id != after.id
    assert before.match != after.match


def test_overruling_a_knockout_undoes_later_play_only_when_told_to():
    hall = Hall(8, system="knockout")
    before, notes = hall.play_out(), hall.desk.store.notes(hall.desk.event.id)
    with refused("match 5 and 7"):
        hall.desk.decide(1, [2, 1], "Disqualified")
    assert (hall.view, hall.desk.store.notes(hall.desk.event.id)) == (before, notes)
    hall.desk.decide(1, [2, 1], "Disqualified", replay=True)
    assert not hall.view["over"]
    assert hall.match(6) == before["matches"][5]
    assert hall.play_out()["champions"] == ["P002"]
    assert "in place of 1, 2: Disqualified" in hall.desk.store.notes(hall.desk.event.id)[0]["text"]


def test_a_result_by_hand_needs_a_reason_sound_places_and_a_winner_in_a_knockout():
    hall = Hall(system="knockout")
    for places, reason, words in [
        ([1, 2], " ", "reason"),
        ([2, 2], "x", "places"),
        ([1, 1], "x", "goes through"),
    ]:
        with refused(words):
            hall.desk.decide(1, places, reason)


def test_a_withdrawal_forfeits_the_match_and_can_be_taken_back():
    hall = Hall(system="knockout")
    hall.desk.withdraw("P001")
    assert hall.match(1)["through"] == ("P004",)
    hall.desk.bring_back("P001")
    hall.desk.play_again(1, "The wrong name was pressed")
    assert hall.play_out()["champions"] == ["P001"]


def test_the_others_play_on_when_one_leaves_a_larger_table():
    hall = Hall(3, seats=3, games=2, rounds=1)
    hall.begin(1)
    playing = hall.due(1)[0]
    hall.desk.withdraw("P001")
    assert hall.due(1)[0] == playing
    assert set(hall.due(1)[1].players) == {"P002", "P003"}
    hall.play_out()
    assert hall.points == {"P002": 2, "P003": 1, "P001": 0}


def test_in_a_round_robin_everyone_gets_the_point_of_one_who_left():
    hall = Hall(5, system="round-robin")
    hall.desk.withdraw("P001")
    hall.play_out()
    assert hall.points == {"P002": 4, "P003": 3, "P004": 2, "P005": 1, "P001": 0}


def test_a_late_entry_takes_a_bye_in_a_knockout_or_is_refused():
    hall = Hall(7, system="knockout")
    hall.desk.add_players([Player("Late")])
    assert hall.match(1)["players"] == ("P001", "Late")
    with refused("no free seat"):
        hall.desk.add_players([Player("Later")])
    assert hall.play_out()["champions"] == ["Late"]


def test_a_held_round_waits_and_a_late_entry_plays_in_it():
    hall = Hall(rounds=2)
    hall.desk.set_hold(True)
    with refused("no round is due"):
        hall.desk.next_round()
    assert hall.play_out()["round_due"]
    hall.desk.add_players([Player("Late")])
    hall.desk.next_round()
    assert [len(m["players"]) for m in hall.view["matches"] if "Late" in m["players"]] == [2]


def test_names_are_added_all_or_none():
    hall = Hall(start=False)
    with refused("already"):
        hall.desk.add_players([Player("Ana"), Player(" p001")])
    assert len(Desk().event.players) == 4


def test_tie_breaks_apply_in_the_stated_order():
    # P001 and P002 end on two wins; P003 and P004 on one. The lower seed won each of those pairs.
    winners = {"12": 2, "13": 1, "14": 1, "23": 3, "24": 2, "34": 4}
    hall = Hall(system="round-robin", tie_breaks=("head-to-head", "opponents"))
    while not hall.view["over"]:
        for table in (1, 2):
            winner = winners["".join(sorted(name[-1] for name in hall.due(table)[0].players))]
            hall.play(table, lambda name, winner=winner: name != f"P00{winner}")
    rows = [(row["rank"], row["name"], row["tie_breaks"]) for row in hall.view["standings"]]
    assert rows == [
        (1, "P002", [1, 4]),
        (2, "P001", [-1, 4]),
        (3, "P004", [1, 5]),
        (4, "P003", [-1, 5]),
    ]


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"game": "slam", "seats": 5}, "2 to 4"),
        ({"seats": 7}, "2 to 6"),
        ({"games": 0}, "games in a match"),
        ({"advance": 2}, "go through"),
        ({"points": (0, 1)}, "points"),
        ({"points": (float("nan"), 0)}, "points"),
        ({"tie_breaks": ("luck",)}, "tie-break"),
        ({"rules": ("tie_ms=soon",)}, "soon"),
        ({"game": "slam", "seats": 4, "rules": ("decks=1",)}, "decks=2"),
        ({"name": " "}, "name"),
    ],
)
def test_a_plan_that_no_table_could_play_is_refused(plan, words):
    with refused(words):
        Desk().set_plan(Plan(**plan))


def challenge_at(hall, table, **more):
    game = hall.due(table)[0]
    return Challenge(id="c1", game=game.id, match=game.match, player="P001", call="Pile", **more)


def waiting(hall):
    return [each.table for each in views.arbiters_view(hall.desk, {})["challenges"]]


def test_a_challenge_waits_for_the_arbiter_and_the_ruling_outlives_a_restart():
    hall = Hall()
    challenge = challenge_at(hall, 1)
    hall.say(2, challenges=(challenge,))
    hall.say(1, challenges=(challenge,))
    assert waiting(hall) == [1]
    with refused("reason"):
        hall.desk.rule(1, "c1", True, "")
    hall.desk.rule(1, "c1", True, "Hand first")
    hall.restart()
    hall.say(1, challenges=(challenge,))
    assert hall.orders[1].rulings == (Ruling(challenge="c1", upheld=True, reason="Hand first"),)
    assert (hall.orders[2].rulings, waiting(hall)) == ((), [])


def test_a_stewards_ruling_clears_the_queue():
    hall = Hall()
    hall.say(1, challenges=(challenge_at(hall, 1),))
    ruling = Ruling(challenge="c1", upheld=False, reason="Clear", by="steward")
    hall.say(1, challenges=(challenge_at(hall, 1, ruling=ruling),))
    with refused("already"):
        hall.desk.rule(1, "c1", True, "Too late")
    assert "steward rejected" in hall.desk.store.notes(hall.desk.event.id)[0]["text"]


def test_a_challenge_leaves_the_queue_when_its_game_is_called_off():
    hall = Hall()
    hall.say(1, challenges=(challenge_at(hall, 1),))
    hall.desk.decide(1, [1, 2], "Conceded")
    assert waiting(hall) == []


def test_only_a_plain_http_address_becomes_a_link():
    assert views.plain_address("http://table2.local:8420/") == "http://table2.local:8420"
    odd = ["javascript:alert(1)", "http://a@b", "http://a/#key", "//a", "http://a\n", "data:,"]
    assert not any(map(views.plain_address, odd))


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_a_csv_can_run_as_a_formula(separator):
    hall = Hall(["=1+1", "@Zoë", "a;=2+2", "-Cy"], rounds=1)
    hall.desk.decide(1, [1, 2], '+cmd|"x"')
    hall.play_out()
    for write in (spreadsheet.results_csv, spreadsheet.standings_csv):
        text = write(hall.desk.event).decode("utf-8-sig")
        cells = [c for row in csv.reader(io.StringIO(text), delimiter=separator) for c in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
        assert "'@Zoë" in text


def test_a_store_of_format_1_is_read_and_played_on():
    store.path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.path())) as database:
        database.executescript(Path(__file__).with_name("desk_format_1.sql").read_text())
    hall = Hall.__new__(Hall)
    hall.boxes, hall.orders = {1}, {}
    hall.restart()
    assert hall.match(2)["reason"] == "From the slip"
    assert [digest_of(game) for game in store.digests()] == [*store.digests().values()] != []
    assert hall.play_out()["champions"] == ["P001"]


def test_a_later_or_damaged_store_is_refused_and_left_alone():
    with closing(Desk()), closing(sqlite3.connect(store.path())) as database:
        database.execute(f"pragma user_version = {store.FORMAT + 1}")
    for read in (Desk, store.digests):
        with refused("later slapref"):
            read()
    store.path().write_bytes(b"not a database" * 100)
    with refused("cannot be read"):
        Desk()
    assert store.path().read_bytes() == b"not a database" * 100


def test_digests_need_no_desk_and_no_web(home):
    code = "import sys, slapref.tournament.store as s; print(s.digests(), 'fastapi' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{} False\n"
    assert not home.exists()


def test_a_table_that_falls_silent_or_comes_back_is_logged_once(caplog):
    hall = Hall()
    caplog.set_level("INFO", "slapref")
    caplog.clear()
    for boxes in ({1}, {1}, {1, 2}, {1, 2}):
        hall.boxes = boxes
        hall.tick()
    assert caplog.messages == ["table 2 fell silent", "table 2 is online"]
