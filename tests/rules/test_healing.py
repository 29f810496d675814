"""With heal=on the referee follows the table. Players are A, B and C, with nine cards each."""

import random
from dataclasses import replace

import pytest

import slips
from notation import ruled
from slapref.core.calls import Kind
from slapref.core.observations import Flip
from slapref.rules.deal import replay

GRAVE = (Kind.PILE, Kind.SLIP_SLAP, Kind.WINNER, Kind.ASK)
TWO = "1 flip egg A | 2 flip jam B | "
SLIP = TWO + "2.4 slap C | "


def healed(play, hands="9 9 9"):
    """The game, with each healing given by its reason."""
    game = ruled(play, hands, "heal=on")
    pairs = zip(game.calls, game.lines, strict=False)
    return [line["reason"] if line["call"] == "heal" else call for call, line in pairs], game.state


@pytest.mark.parametrize(
    ("play", "calls", "state"),
    [
        ("1 flip egg A | 3 flip jam C", ["missed-flip"], (8, 8, 8, 3, "A")),
        ("1 flip egg A | 3 flip jam C | 3.4 slap B", ["missed-flip", "ask unread-card"],
         (8, 8, 8, 3, "A")),
        ("1 flip egg A | 3 flip jam C | 3.4 slap B | 5 card jam",
         ["missed-flip", "ask unread-card", "pile B double-decker 3"], (8, 11, 8, 0, "B")),
        ("1 flip egg A | 3 flip jam C | 4 undo", ["missed-flip", "undo C"], (8, 9, 9, 1, "B")),
        ("1 flip egg A | 3 flip muncher-1 | 4 flip jam A", ["missed-flip", "pile C muncher 4"],
         (7, 8, 12, 0, "C")),
        ("1 flip egg A | 1.5 flip egg A", ["one-flip"], (8, 9, 9, 1, "B")),
        ("1 flip egg A | 1.1 flip egg | 1.5 slap C", ["one-flip", "ask unseen-pile"],
         (8, 9, 9, 1, "B")),
        ("1 flip egg A | 1.7 flip egg | 3 flip jam B", ["one-flip"], (8, 8, 9, 2, "C")),
        (TWO + "4 flip ham B", ["turn"], (8, 7, 9, 3, "C")),
        (TWO + "2.5 clear | 3 flip ham C", ["ask pile-taken", "false-pick-up"], (8, 8, 8, 3, "A")),
        (TWO + "2.5 clear | 3 flip jam", ["ask pile-taken", "false-pick-up"], (8, 8, 9, 2, "C")),
        (TWO + "2.4 slap B | 4 clear | 5 flip ham B",
         ["slip-slap B", "taker", "pile B arbiter 3"], (8, 10, 8, 1, "C")),
        (SLIP + "4 clear | 6 flip ham A", ["slip-slap C", "lifted"], (7, 8, 8, 4, "B")),
        (SLIP + "4 flip ham | 5 flip cod A", ["slip-slap C", "penalty"], (7, 8, 8, 4, "B")),
        ("1 flip muncher-2 A | 2 flip egg B | 4 clear | 5 flip jam A",
         ["ask pile-taken", "taker", "pile A muncher 3"], (10, 7, 9, 1, "B")),
        ("1 flip ? A | 2 flip egg B | 3 flip jam B | 4 clear | 5 flip ham A",
         ["unread-challenge", "pile A muncher 3"], (10, 7, 9, 1, "B")),
        ("1 flip ? A | 2 flip egg | 4 clear | 5 flip ham A",
         ["ask pile-taken", "unread-challenge", "pile A muncher 2"], (9, 8, 9, 1, "B")),
        ("1 flip muncher-1 | 2 flip egg | 4 clear | 5 flip jam B",
         ["pile A muncher 2", "taker", "pile B arbiter 2"], (8, 9, 9, 1, "C")),
        ("1 flip thief A | 1.4 slap C | 4 flip jam C", ["pile C thief 1", "missed-pick-up"],
         (8, 9, 9, 1, "A")),
        ("1 flip thief A | 1.4 slap C | 3 clear | 4 flip egg C | 5 flip jam | 6 flip ham A",
         ["pile C thief 1", "left-behind"], (7, 9, 8, 3, "B")),
        (TWO + "3 sit-out C | 4 flip ham C", ["correction C", "back-in", "turn"],
         (8, 8, 8, 3, "A")),
    ],
)  # fmt: skip
def test_what_a_flip_puts_right(play, calls, state):
    assert healed(play) == (calls, state)


def test_a_slip_slap_that_proves_to_have_won_the_pile_is_overruled():
    game = ruled(TWO + "2.4 slap B | 4 clear | 5 flip ham B", rules="heal=on")
    assert game.lines[1]["overrules"] == [{"t": 2.4, "call": "slip-slap", "player": "B"}]


@pytest.mark.parametrize(
    ("then", "calls", "state"),
    [
        ("13 wait", [], (8, 2, 1, "B")),
        ("14 flip jam B", ["ask any-cards"], (8, 1, 2, "A")),
        ("14 dismiss | 99 wait", ["ask any-cards", "correction"], (8, 2, 1, "B")),
        ("2 pause | 99 wait", ["correction"], (8, 2, 1, "B")),
        ("26 undo", ["ask any-cards", "no-card", "out B", "winner A", "undo"], (8, 2, 1, "B")),
        ("26 flip jam B | 27 wait",
         ["ask any-cards", "no-card", "out B", "winner A", "back-in", "out B", "winner A"],
         (9, 0, 2, None)),
    ],
)  # fmt: skip
def test_what_follows_a_silence(then, calls, state):
    assert healed(f"1 flip egg A | {then}", "9 2") == (calls, state)


@pytest.mark.parametrize(
    ("slip", "ends"),
    [("", False), ("1.1 flip egg A |", True), ("1.1 flip egg A | 1.5 recount 8 3 |", False)],
)
def test_each_slip_since_the_last_count_leaves_room_for_a_card_more(slip, ends):
    calls, _ = healed(f"1 flip egg A | {slip} 99 wait", "9 3")
    assert ("winner A" in calls) == ends


@pytest.mark.parametrize(
    ("then", "reopened"),
    [
        ("4 flip ham", False),
        ("4 flip ham | 5 flip thief", True),
        ("4 flip ham A | 5 flip cod A", False),
        ("40 flip thief B", False),
    ],
)
def test_only_play_that_goes_on_reopens_a_game(then, reopened):
    assert ("back-in" in healed(TWO + then, "9 1")[0]) == reopened


def short_game(seed):
    deal = slips.deal_for(seed, heal=False)
    return slips.TrueGame(deal, seed), replace(deal, settings=replace(deal.settings, heal=True))


def grave(calls):
    return [call for call in calls if call.kind in GRAVE]


@pytest.mark.parametrize("seed", range(10))
def test_with_no_slip_healing_changes_no_call(seed):
    game, healing = short_game(seed)
    unnamed = [replace(o, player=None) if isinstance(o, Flip) else o for o in game.seen]
    assert replay(healing, game.seen)[1] == replay(healing, unnamed)[1]
    assert grave(replay(healing, game.seen)[1]) == grave(game.calls)
    assert grave(slips.by_bearings(healing, game.seen, seed)[1]) == grave(game.calls)


def test_a_true_flip_out_of_turn_costs_at_most_a_card_and_never_a_pile():
    cards, compared = ["egg", "jam", "ham", "cod", "fig", "muncher-1", "muncher-2", "thief"], 0
    for seed in range(400):
        rng, seats = random.Random(seed), 2 + seed % 4
        hands, lines, game = " ".join(["20"] * seats), [], None
        odd = rng.randrange(5)
        for n in range(30):
            due = game.state[-1] if game else "A"
            player = rng.choice([s for s in "ABCDE"[:seats] if s != due]) if n == odd else due
            lines.append(f"{5 * n + 1} flip {rng.choice(cards)} {player}")
            slap = f"{5 * n + 1.4} slap {rng.choice('ABCDE'[:seats])}"
            if ruled("|".join([*lines, slap]), hands).calls[-1:] != [f"slip-slap {slap[-1]}"]:
                lines.append(slap)
            game = ruled("|".join(lines), hands)
            if not game.state[-2]:
                break
        if n < odd or game.state[-2]:
            continue
        play = "|".join([*lines, f"{5 * n + 3} clear", f"{5 * n + 5} flip nut {game.state[-1]}"])
        true, followed = ruled(play, hands).state, ruled(play, hands, "heal=on").state
        assert true[-2:] == followed[-2:], (seed, play)
        assert all(abs(a - b) <= 1 for a, b in zip(true[:-2], followed[:-2], strict=True)), seed
        compared += 1
    assert compared > 150


def test_most_games_survive_a_slip():
    scores = [slips.score(slips.trial(seed, 1), slips.deal_for(seed, True)) for seed in range(10)]
    assert sum(score["right winner at the right time"] for score in scores) >= 9


UNANSWERED = "1 flip egg A | 2 flip egg B or nothing | 2.4 slap C | 4 clear | "


@pytest.mark.parametrize("lead", ["5 flip jam C", "5 flip jam", "4.2 flip egg"])
def test_the_slapper_who_takes_the_pile_and_leads_answers_a_question_about_a_flip(lead):
    calls, state = healed(UNANSWERED + lead)
    assert calls == ["ask unsure-twin", "ask pile-taken", "taker", "pile C double-decker 2"]
    assert state == (8, 8, 10, 1, "A")


def test_someone_else_who_takes_that_pile_gets_it_with_no_pattern():
    assert healed(UNANSWERED + "5 flip jam A")[0][2:] == ["taker", "pile A arbiter 2"]
