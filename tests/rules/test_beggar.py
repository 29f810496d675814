"""Beggar-my-neighbour is the Muncher rule alone, and its long games have published lengths."""

import csv
from collections import deque

import pytest

from slapref.core.calls import Kind
from slapref.core.clock import SECOND
from slapref.core.observations import Flip
from slapref.rules.game import Deal
from slapref.rules.games import BEGGAR
from slapref.rules.settings import Settings
from slapref.rules.turns import engine

RECORDS = {
    "Paulhus 1999": ("------------KAQ----J------", "-JQQK---K----JK--QA-A-JA--", 4791, 670, "A"),
    "Nessler 2022": ("---AJ--Q---------QAKQJJ-QK", "-----A----KJ-K--------A---", 8344, 1164, "B"),
}


def check(a, b, cards, tricks, winner):
    hands, pile = [deque(a), deque(b)], []
    state = engine.begin(Deal(BEGGAR, ("A", "B"), Settings(), (len(a), len(b))))
    flipped = won = 0
    while not state.table.over:
        pile.append(hands[state.table.turn].popleft())
        flipped += 1
        state, calls = engine.step(state, Flip(2 * SECOND * flipped, pile[-1].replace("-", "2")))
        for call in calls:
            if call.kind == Kind.PILE:
                hands[call.player].extend(pile)
                pile, won = [], won + 1
        assert state.table.hands == tuple(map(len, hands))
    assert "AB"[state.table.winner] == winner
    if pile:
        # The published counts run on until the loser must play and cannot, and add that pick-up.
        loser_played_last = not hands[1 - state.table.winner]
        flipped += loser_played_last and bool(hands[state.table.winner])
        won += 1
    assert (flipped, won) == (cards, tricks)


@pytest.mark.parametrize("finder", RECORDS)
def test_record_deals(finder):
    check(*RECORDS[finder])


def test_every_published_deal(shared):
    with (shared / "deals" / "beggar.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) >= 18
    for row in rows:
        check(row["hand_a"], row["hand_b"], int(row["cards"]), int(row["tricks"]), row["winner"])
