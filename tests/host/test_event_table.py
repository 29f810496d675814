"""A table at an event, on a virtual clock, with a stand-in for the desk."""

import json
from contextlib import closing
from unittest.mock import Mock

import pytest
from starlette.testclient import TestClient

from evening import Evening
from event_table import FRAMES, film
from slapref.core import log
from slapref.core.clock import SECOND
from slapref.devices.panel import Press
from slapref.link import evidence, table_state, ticket
from slapref.protocol.messages import AssignedGame, CalledOff, Correction, Orders, Ruling
from slapref.storage import history, journal
from slapref.vision.decks import catalog
from slapref.vision.messages import LearnView
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.server import application, show

RULES = ("tie_ms=7", "limit_s=600")
FIRST = AssignedGame(id="e-1", match="m", title="Game 1", players=("Di", "Ed", "Flo"), rules=RULES)
SECOND_GAME = FIRST.model_copy(update={"id": "e-2", "players": ("Ed", "Flo", "Di")})
STEWARD = {"pin": "111111", "reason": "Seen on the film"}


class Desk:
    trouble = ""

    def __init__(self):
        pins = {"steward_pin": "111111", "arbiter_pin": "222222"}
        self.orders = Orders(event="Cup", game="snap", games=(FIRST, SECOND_GAME), **pins)

    def order(self, **changes):
        self.orders = self.orders.model_copy(update=changes)

    def exchange(self, news):
        self.news = news
        return None if self.trouble else self.orders

    def show(self, challenged):
        self.challenged = challenged

    def close(self):
        pass


@pytest.fixture
def desk():
    ticket.store(ticket.Ticket())
    return Desk()


@pytest.fixture
def begin(desk, tmp_path):
    tables = []

    def another():
        if tables:
            tables[-1].host.close()
        own = {"rules": ("tie_ms=50", "slap_in=on"), "game": "slapjack", "deck": ""}
        tables.append(
            Evening(tmp_path, 1000 * SECOND * len(tables), {"open_link": lambda _: desk}, **own)
        )
        tables[-1].host.open()
        return tables[-1].wait(1)

    yield another
    tables[-1].host.close()


def start(table):
    return table.hit(0).hit(1).hit(2).flip("2C").hit(0)


@pytest.fixture
def table(begin):
    """Ed has just won the first pile."""
    return start(begin()).flip("2D", then=0.4).hit(1).wait(2).clear()


def entries(kind):
    return [*map(json.loads, journal.read_match(journal.find_match("last")).bodies(kind))]


def test_no_game_is_dealt_until_every_pad_has_answered_in_turn(begin):
    table = begin().hit(0).hit(2).hit(2)
    assert table.said[-1] == "That was pad 3. Ed, slap pad 2."
    assert not table.hit(1).match
    assert table.hit(2).hands == [17, 17, 17]


def test_the_events_rules_are_played_and_not_the_boxs(table):
    header = " ".join(journal.read_match(journal.find_match("last")).header)
    assert all(words in header for words in ("game snap", "tie_ms=7 ", "slap_in=off"))
    assert table.match.left_s < 600
    for what, fields in (("set", {"changes": {"rules": []}}), ("deal", {}), ("rematch", {})):
        errors = table.error[0]
        assert table.do(what, **fields).error[0] == errors + 1


@pytest.mark.parametrize("signed", [{}, {"pin": "111111"}, {"pin": "123456", "reason": "Because"}])
def test_a_correction_needs_an_official_and_a_reason(table, signed):
    assert table.do("correct", words=["undo"], **signed).hands == [16, 19, 17]
    assert table.do("go", stage="home", **signed).match
    assert not entries("correction")


def test_a_correction_is_written_down_with_who_and_why(table):
    table.do("correct", words=["award", "Flo"], pin="222222", reason="Her pad came loose")
    assert table.hands == [16, 17, 19]
    (entry,) = entries("correction")
    assert (entry["by"], entry["reason"]) == ("arbiter", "Her pad came loose")


def test_guessing_the_pin_is_slow(table):
    for guess in range(5):
        table.do("correct", words=["undo"], pin=f"{guess:06}", reason="x")
    assert "Wait a minute" in table.do("correct", words=["undo"], **STEWARD).error[1]
    assert table.wait(60).do("correct", words=["undo"], **STEWARD).hands != [16, 19, 17]


def test_pads_answer_no_question(table):
    table.flip("5C").flip(None, then=0.4).hit(2).wait(2).hit(2).hit(2)
    assert table.match.question


def test_the_button_challenges_and_the_desk_rules(table, desk):
    table.outputs.panel.pressed = Mock(side_effect=[Press.SHORT] + [None] * 10_000)
    table.wait(1.5).hit(2).wait(2).hit(1).hit(0).hit(2)
    (challenge,) = desk.news.challenges
    assert (challenge.player, challenge.slaps) == ("Flo", ("Ed, first",))
    assert challenge.call == "Double! Ed takes 2 cards."
    assert table.do("correct", words=["resume"], **STEWARD).match.paused
    desk.order(rulings=(Ruling(challenge=challenge.id, upheld=False, reason="Ed was first"),))
    assert table.wait(1).said[-1] == "The call stands. Flo has 1 left."
    assert not table.hit(1).match.paused
    assert [entry["reason"] for entry in entries("ruling")] == ["Ed was first"]


def test_two_failed_challenges_are_the_limit_for_the_whole_match(table, begin):
    for upheld in (False, True, False):
        table.do("challenge", seat=2).do("rule", upheld=upheld, **STEWARD)
        table.do("correct", words=["resume"], **STEWARD)
    table.do("correct", words=["end"], **STEWARD).do("confirm", **STEWARD)
    table = start(begin()).flip("2D", then=0.4).hit(0).wait(2).do("challenge", seat=1)
    assert "Flo has no challenges left." in table.said
    assert not table.match.paused
    assert table.view.event.challenges.left == [2, 0, 2]


def test_a_challenge_that_nobody_claims_lapses(table):
    assert table.do("challenge").match.paused
    assert not table.wait(13).match.paused


def test_a_result_waits_for_a_challenge_and_is_sent_until_the_desk_has_it(table, desk, begin):
    table.do("correct", words=["end"], **STEWARD).wait(15).do("challenge", seat=0).wait(30)
    assert not desk.news.results
    table.do("rule", upheld=False, **STEWARD).wait(21)
    (result,) = desk.news.results
    assert (result.game, result.places, result.hands) == ("e-1", (3, 1, 2), (16, 19, 17))
    table = begin()
    assert desk.news.results == (result,)
    assert table.view.event.check.pads == [("Ed", 0), ("Flo", 1), ("Di", 2)]
    desk.order(stored=("e-1",))
    table.wait(1)
    assert not desk.news.results
    assert not table_state.load(pytest.fail).results


def test_the_result_carries_its_records_digest(table, desk, home, slapref):
    table.do("correct", words=["end"], **STEWARD).wait(22)
    digest = desk.news.results[0].digest
    assert slapref("verify", home / "records" / "e-1.slapref", "--digest", digest).status == 0


def test_with_no_network_it_goes_on_after_a_crash_and_plays_the_next_game(table, desk, begin):
    desk.trouble = "the desk is not answering."
    table = begin().wait(1).hit(1)
    assert table.hands == [16, 19, 17]
    start(table.do("correct", words=["end"], **STEWARD).wait(22))
    table.do("correct", words=["end"], **STEWARD).wait(22)
    assert [(r.game, r.places) for r in desk.news.results] == [
        ("e-1", (3, 1, 2)),
        ("e-2", (1, 1, 1)),
    ]


def test_only_an_official_takes_a_table_with_a_game_out_of_the_event(begin):
    table = begin()
    assert table.do("leave").view.event
    assert not table.do("leave", pin="111111").view.event


def test_a_game_that_the_desk_takes_back_is_not_played(begin, desk):
    table = begin().hit(0).hit(1).hit(2)
    desk.order(games=())
    assert not table.wait(1).match
    assert not table.view.event.check


def test_the_photo_finish_flags_a_flipper_who_beat_their_own_card(table):
    table.flip("9C").hit(2, then=0.06).flip("9D", then=0.2).hit(0).wait(2)
    record = journal.read_match(journal.find_match("last"))
    finish = history.photo_finish(record, history.calls_of(record)[-1]["t"])
    assert [(slap.seat, slap.seat in finish.early) for slap in finish.slaps] == [
        (2, True),
        (0, False),
    ]


# Format 1, as released. It must open for ever.
FORMAT_1 = """{"format":1,"orders":{"format":1,"event":"Cup","game":"snap","games":[],"stored":[],
"rulings":[],"steward_pin":"1","arbiter_pin":"2"},"playing":null,"number":3,"played":["e-1"],
"results":[{"game":"e-1","places":[2,1],"hands":[0,52],"digest":""}],"challenges":[]}"""


def test_what_a_table_kept_in_format_1_opens_whole(home):
    table_state.path().parent.mkdir(parents=True)
    table_state.path().write_text(FORMAT_1)
    assert table_state.load(pytest.fail).model_dump(mode="json", exclude_unset=True) == json.loads(
        FORMAT_1
    )


def test_signing_leaves_no_pin_in_the_log(table, home):
    with log.destinations(files=True, verbose=False), log.start("referee"):
        table.do("correct", words=["undo"], pin="735102", reason="x")
        table.do("correct", words=["undo"], pin=["735102"], reason="x")
        assert table.do("correct", words=["undo"], **STEWARD).hands != [16, 19, 17]
    lines = (home / "logs" / "referee.log").read_text().splitlines()
    assert lines
    assert not [line for line in lines[1:] if "735102" in line or STEWARD["pin"] in line]


def test_a_taught_deck_learns_nothing_at_an_event(desk, tmp_path):
    catalog.write(catalog.deck_path("lunch"), *catalog.pngs_and_counts(catalog.PRINTED))
    desk.order(game="slamwich")
    table = Evening(tmp_path, 0, {"open_link": lambda _: desk})
    with closing(table.host):
        table.host.open()
        table.wait(1).hit(0).hit(1).hit(2).hit(0).wait(1).flip(None)
        table.do("correct", words=["card", "egg"], **STEWARD)
        assert (table.match.deck, table.match.screen.piles[0].cards[-1]) == ("lunch", "egg")
        assert not [each for each in table.camera.commands if isinstance(each, LearnView)]


def upheld(table, desk):
    """Have Flo challenge Ed's pile, and the desk uphold it. Return a way to correct from there."""
    (challenge,) = table.do("challenge", seat=2).wait(0.2) and desk.news.challenges
    desk.order(rulings=(Ruling(challenge=challenge.id, upheld=True, reason="Flo was first"),))
    table.wait(0.5)

    def correct(*words):
        number = len(desk.orders.corrections) + 1
        made = Correction(challenge=challenge.id, number=number, words=words)
        desk.order(corrections=(*desk.orders.corrections, made))
        return table.wait(1)

    return correct, str(challenge.t)


def test_an_upheld_challenge_holds_play_until_the_desk_has_corrected_it(table, desk):
    correct, t = upheld(table, desk)
    assert table.view.event.challenges.owed.player == "Flo"
    assert table.hit(0).hit(1).hit(2).match.paused
    assert correct("overrule", t, "Flo").hands == [16, 17, 19]
    assert table.match.paused
    assert (desk.news.owed.made, [each.cards for each in desk.news.owed.players]) == (
        1,
        table.hands,
    )
    assert not correct("resume").match.paused
    assert (desk.news.owed, table.view.event.challenges.owed) == (None, None)
    (entry,) = entries("correction")
    assert (entry["by"], entry["reason"]) == ("arbiter", "Flo was first")


@pytest.mark.parametrize(
    "words", [("undo",), ("award", "Di"), ("turn", "Di"), ("recount", "20", "16", "16")]
)
def test_no_correction_but_playing_on_ends_the_pause(table, desk, words):
    correct, _ = upheld(table, desk)
    assert correct(*words).hit(0).hit(1).hit(2).match.paused
    assert (desk.news.owed.made, desk.news.owed.refusal) == (1, "")


@pytest.mark.parametrize("words", [("award", "Zed"), ("flip", "5C"), ("join", "Zed"), ("",)])
def test_a_correction_that_the_table_cannot_make_is_refused_to_the_desk(table, desk, words):
    correct, _ = upheld(table, desk)
    assert correct(*words).hands == [16, 19, 17]
    assert desk.news.owed.refusal
    assert not entries("correction")


def test_a_crash_neither_repeats_a_correction_nor_forgets_that_one_is_owed(table, desk, begin):
    correct, t = upheld(table, desk)
    correct("overrule", t, "Flo")
    table = begin().wait(2).hit(0).hit(1).hit(2)
    assert table.match.paused
    assert (table.hands, len(entries("correction")), desk.news.owed.made) == ([16, 17, 19], 1, 1)


def test_a_correction_that_comes_after_the_steward_has_played_on_is_not_made(table, desk):
    correct, t = upheld(table, desk)
    table.do("correct", words=["resume"], **STEWARD)
    assert correct("overrule", t, "Flo").hands == [16, 19, 17]


def test_a_challenges_evidence_has_its_frames_slaps_and_a_taught_decks_cards(desk, tmp_path):
    desk.order(game="slamwich")
    table = Evening(tmp_path, 0, {"open_link": lambda _: desk}, deck=catalog.PRINTED)
    with closing(table.host):
        table.host.open()
        film(table.wait(1).hit(0).hit(1).hit(2).hit(0).wait(1).flip("egg", "egg").hit(1).wait(2))
        table.do("challenge", seat=0).wait(1)
        sent = evidence.Evidence.model_validate_json(evidence.packed(*desk.challenged[1:]))
    assert [jpeg[:2] for jpeg in sent.frames.values()] == [b"\xff\xd8"] * FRAMES
    assert [slap.seat for slap in sent.finish.slaps] == [1]
    assert sent.cards["egg"].startswith(b"\x89PNG")


@pytest.mark.parametrize("why", ["Ed withdrew", None])  # a desk of the first release does not say
def test_a_game_that_is_called_off_stops_and_says_why(table, desk, why):
    desk.order(games=(), called_off=why and CalledOff(game="e-1", why=why))
    said = f"The game is called off. {why or 'The desk took it back'}."
    assert not table.wait(1).match
    assert (table.said[-1], table.view.event.called_off) == (f"Stop! {said}", said)
    assert not desk.news.results


def test_a_game_whose_calling_off_is_undone_goes_on_where_it_was(table, desk, home, slapref):
    desk.order(games=())
    table.wait(1)
    desk.order(games=(FIRST,))
    assert table.wait(1).hit(0).hit(1).hit(2).hands == [16, 19, 17]
    table.do("correct", words=["end"], **STEWARD).wait(22)
    assert slapref("verify", home / "records" / "e-1.slapref").status == 0


def test_renaming_a_player_does_not_stop_their_game(table, desk):
    desk.order(games=(FIRST.model_copy(update={"players": ("Di", "Eddie", "Flo")}),))
    assert table.wait(1).hands == [16, 19, 17]


@pytest.mark.parametrize("flag", ["--record", "--report"])
def test_a_record_is_withheld_until_its_game_is_final(table, slapref, tmp_path, flag):
    assert "Provisional" in slapref("export", "last", flag, tmp_path / "out").err
    table.do("correct", words=["end"], **STEWARD).wait(10)
    assert "not final" in slapref("export", "last", flag, tmp_path / "out").err
    table.wait(12)
    assert slapref("export", "last", flag, tmp_path / "out").status == 0


@pytest.mark.parametrize(
    ("what", "fields"),
    [
        ("go", {"stage": "camera"}),
        ("go", {"stage": "seats"}),
        ("set", {"changes": {"deck": "standard"}}),
        ("set", {"changes": {"camera": "none"}}),
        ("draft", {}),
        ("keep", {"name": "mine"}),
        ("join", {"code": "here"}),
        ("leave", {}),
        ("unlock", {"pin": "123456"}),
    ],
)
def test_only_an_official_changes_a_table_between_games(begin, desk, what, fields):
    desk.order(games=())
    table = begin()
    assert "Give their PIN" in table.do(what, **fields).error[1]
    assert (table.view.stage, table.view.event.locked) == ("home", True)


def test_every_route_that_changes_what_is_stored_needs_an_official(begin, tmp_path):
    here = "http://localhost:8420"
    app = application(Live(print), Pairing("ab" * 16, "123456"), tmp_path, here)
    show(app, begin().view)
    client = TestClient(app, here, headers={"origin": here})
    client.post("/pair", content="123456")
    routes = app.openapi()["paths"]
    unlocked = {
        path
        for path in routes.keys() - {"/pair"}
        for method in routes[path].keys() - {"get"}
        if path.startswith("/api/camera/")  # a phone that was lost must be able to come back
        or client.request(method, path.format(number=1, name="a", view="0")).status_code != 403
    }
    assert unlocked == {"/api/camera/frames", "/api/camera/secure"}


def test_an_officials_pin_unlocks_the_table_for_five_minutes_or_until_the_deal(begin):
    table = begin().do("go", stage="deck", pin="111111")
    assert not table.do("set", changes={"deck": "standard"}).do("go", stage="home").error[0]
    table.now += 300 * SECOND
    assert table.wait(1).view.event.locked
    assert not table.do("unlock", pin="222222").view.event.locked
    assert start(table).view.event.locked


def test_a_box_that_was_taken_home_leaves_with_no_pin(begin, desk):
    desk.order(games=())
    table = begin()
    desk.trouble = "the desk is not answering."
    assert not table.do("leave").view.event


def test_a_ticket_that_is_cut_short_is_restored(table, desk, begin):
    table.do("correct", words=["end"], **STEWARD).wait(22)
    ticket.path().write_text(ticket.path().read_text()[:-3])
    table = begin()
    assert "restored from its copy" in table.outputs.warn.call_args.args[0]
    assert table.view.event.unsent == 1


def test_a_ticket_that_is_past_restoring_is_told_of_and_loses_no_result(table, begin):
    table.do("correct", words=["end"], **STEWARD).wait(22)
    for path in (ticket.path(), ticket.copy_path()):
        path.write_text("")
    table = begin().wait(3)
    assert "Its results are kept" in table.view.paired.set_up.troubles["event"]
    assert table.outputs.warn.call_count == 1
    assert table.do("join", code="here").view.event.unsent == 1


def test_a_state_of_a_later_format_asks_for_an_upgrade_and_stays(begin):
    table_state.path().write_text(later := '{"format": 2, "results": "new"}')
    assert "Upgrade slapref" in begin().view.paired.set_up.troubles["event"]
    assert table_state.path().read_text() == later
