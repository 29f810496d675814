"""The simulated table, with a standard deck."""

from contextlib import closing
from itertools import islice
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from commands import verdicts
from notation import printed
from slapref.cli import demo
from slapref.core.calls import Kind
from slapref.core.clock import SECOND
from slapref.protocol.preferences import Preferences
from slapref.rules.deal import even_deal
from slapref.rules.games import game_called
from slapref.rules.settings import Settings, with_house_rules
from slapref.simulator import game as simulated
from slapref.simulator import standard_deck
from slapref.simulator.players import Players
from slapref.simulator.slam_players import SlamPlayers
from slapref.simulator.stage import Sprite, Stage, wood
from slapref.vision.decks import catalog, deck_file
from slapref.vision.detect.finder import search
from slapref.vision.mat import Mat
from slapref.vision.read.standard import StandardReader
from slapref.vision.track.watcher import Watcher

GAMES = ("ratscrew", "slapjack", "snap", "beggar")


def dealt(game, rules=""):
    settings = with_house_rules(Settings(), rules.split())
    return even_deal(game_called(game), demo.DEMO_PLAYERS, settings)


@pytest.mark.parametrize("card_px", [150, 190])
def test_every_drawn_card_is_read_surely(card_px):
    rng = np.random.default_rng(card_px)
    stage = Stage(wood(rng, simulated.SIZE), card_px, 0)
    assert len(set(standard_deck.CARDS)) == 52
    for card in (*standard_deck.CARDS, "JOKER", "back"):
        picture = stage.photograph(0, [Sprite(standard_deck.face(card), 0j, rng.uniform(0, 7))])
        reading = StandardReader().read(*next(iter(search(picture))))
        assert (reading.card, reading.confidence > 0.95) == (card, True)


@pytest.mark.parametrize(
    ("game", "rules", "reasons"),
    [
        ("ratscrew", "top_bottom=on marriage=on tens=on runs=on jokers=on", {"joker"}),
        ("slapjack", "slap_on=7", {"jack", "7"}),
        ("snap", "", {"double"}),
        ("beggar", "", {"challenge"}),
    ],
)
def test_the_referee_calls_what_was_played(slapref, game, rules, reasons):
    rules += " limit_s=12"
    deal = dealt(game, rules)
    played = simulated.game_to_show(deal, 1)
    expected = printed(deal, played.calls, played.state.table)
    flags = [f"--set={rule}" for rule in rules.split()]
    lines = slapref("demo", "--headless", "--json", "--game", game, *flags).lines
    assert (verdicts(lines), lines[-1]) == (verdicts(expected), expected[-1])
    assert reasons <= {line.get("reason") for line in lines}


@pytest.mark.parametrize("game", GAMES)
def test_every_seed_gives_a_short_game_with_a_winner(game):
    for seed in range(5):
        played = simulated.game_to_show(dealt(game), seed)
        assert played.state.table.winner is not None
        assert len(played.moves) < 200
        assert sum(call.kind == Kind.PILE for call in played.calls) >= 3


def test_a_game_is_found_when_no_pile_can_be_won():
    deal = dealt("snap", "limit_s=0.1")
    assert simulated.game_to_show(deal, 1).state.table.over


def test_a_muncher_that_is_its_owners_last_card_is_answered():
    assert simulated.game_to_show(dealt("slamwich"), 45).state.table.winner is not None


def test_a_player_who_is_out_slaps_back_in():
    def comebacks(rules):
        games = (simulated.game_to_show(dealt("slapjack", rules), seed) for seed in range(5))
        return sum(
            out.kind == Kind.OUT and (later.kind, later.player) == (Kind.PILE, out.player)
            for game in games
            for place, out in enumerate(game.calls)
            for later in game.calls[place:]
        )

    assert comebacks("slap_in=on") > comebacks("slap_in=off") == 0


def view(stage, game, *rules, match=None):
    """Return a view with only what the players look at."""
    set_up = Mock(preferences=Preferences(game=game, rules=rules), practice=None)
    return Mock(stage=stage, match=match, paired=Mock(set_up=set_up))


def pads_slapped(game, *rules):
    """In a minute of play, in which the last player has no cards."""
    seats = [Mock(pad=pad, cards=cards) for pad, cards in enumerate((26, 26, 0))]
    match = Mock(number=1, phase="play", players=seats, turn=0, calls={})
    match.question = match.paused = match.screen.owed = None
    with closing(Players(1)) as players:
        players.watch(view("match", game, *rules, match=match))
        ticks = range(0, 60 * SECOND, SECOND // 10)
        return {edge.pad for now in ticks for edge in players.read(now).edges}


def test_live_players_slap_by_the_rules_on_the_page():
    assert pads_slapped("beggar") == set()
    assert pads_slapped("beggar", "slap_on=7") == {0, 1}
    assert pads_slapped("slapjack", "slap_in=on") == {0, 1, 2}


def test_live_players_change_decks_with_the_game():
    with closing(Players(1)) as players:
        for now, game in enumerate(("slamwich", "slamwich", "snap", "snap"), 1):
            players.watch(view("camera", game))
            players.read(2 * now * SECOND)
        watcher, frames = Watcher(StandardReader(), None), islice(players.camera().frames(), 400)
        assert "7H" in (event.card for frame in frames for event in watcher.see(frame))


def test_the_demo_teaches_its_deck_again_only_if_it_is_damaged():
    path = catalog.deck_path(catalog.DEMO)
    path.parent.mkdir(parents=True)
    path.write_text("damaged")
    demo.taught_deck()
    assert deck_file.load(catalog.DEMO).lessons
    stored = path.stat().st_ino
    demo.taught_deck()
    assert path.stat().st_ino == stored


@pytest.mark.parametrize(("game", "players"), [("slapjack", "6"), ("snap", "Zoë,Al")])
def test_the_demo_seats_any_number_that_a_game_allows(slapref, game, players):
    flags = ("--game", game, "--players", players, "--set=limit_s=3")
    lines = slapref("demo", "--headless", "--json", *flags).lines
    names = demo.NAMES[: int(players)] if players.isdecimal() else players.split(",")
    assert list(lines[-1]["hands"]) == list(names)
    assert lines[-2]["call"] == "winner"


@pytest.mark.parametrize(
    ("game", "players", "message"),
    [
        ("slam", "5", "2 to 4 players, not 5"),
        ("snap", "1", "2 to 6"),
        ("snap", "Al,al", "two players"),
    ],
)
def test_the_demo_refuses_any_other_number(slapref, game, players, message):
    slapref("demo", "--headless", "--game", game, "--players", players).refused(message)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_slam_is_acted_out_by_as_many_as_are_seated(slapref, monkeypatch, players):
    """Filming even one round is slow, so this stops at the devices."""
    monkeypatch.setattr(demo, "referee", referee := Mock())
    slapref("demo", "--headless", "--game", "slam", "--players", players, "--set=limit_s=1")
    _, _, deal, _, seated = referee.call_args.args
    assert len(deal.players) == players
    assert {edge.pad for edge in seated.device.edges} == set(range(players))

    seats = [SimpleNamespace(name=name, pad=pad) for pad, name in enumerate(deal.players)]
    match = Mock(number=1, phase="play", players=seats, question=None, paused=False)
    with closing(SlamPlayers(1, Mat(players, False, "bottom"))) as live:
        live.watch(view("match", "slam", "limit_s=1", match=match))
        edges = [edge for now in range(100) for edge in live.read(now * SECOND // 10).edges]
    assert {edge.pad for edge in edges} == set(range(players))
