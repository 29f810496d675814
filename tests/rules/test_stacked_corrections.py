"""Seeded stacks of corrections and undos, in both engines, against what must always hold."""

import json
import random
from pathlib import Path

import pytest

from notation import ruled
from slapref.core import observations as seen
from slapref.core.calls import RULINGS, Kind
from slapref.core.clock import SECOND
from slapref.notation import words
from slapref.notation.script import header_lines, line_for, parse_correction, parse_script
from slapref.storage import history
from slapref.storage.journal import StoredMatch

CARDS = ["5H", "5S", "6C", "4D", "7D", "JS", "QS"]


class Game:
    """A game as its journal would hold it."""

    def __init__(self, name, seed):
        rules, hands = ["heal=on"] * (seed % 2), "17 18 17" if name == "slam" else "9 4 9"
        header = [f"game {name}", "players A B C", f"hands {hands}", f"set {' '.join(rules)}"]
        self.deal, self.rng, self.t = parse_script(header, "test").deal, random.Random(seed), 0
        self.state, self.entries = self.deal.game.engine.begin(self.deal), []

    @property
    def table(self):
        return self.state.table

    def tell(self, observation):
        for each in (observation.at(self.t), seen.Wait(self.t + SECOND // 5)):
            self.state, calls = self.deal.game.engine.step(self.state, each)
            stored = [words.stored_call(call, self.table.deal) for call in calls]
            self.entries += [("seen", line_for(each, self.table.deal))]
            self.entries += [("call", json.dumps(call)) for call in stored]
            self.entries += [("state", json.dumps(words.state_fields(self.table)))] * bool(calls)
        self.t += SECOND // 2
        assert self.table.missing == 0
        assert min(self.table.hands) >= 0

    def play(self):
        rng, seat = self.rng, self.rng.randrange(3)
        card = rng.choice([*CARDS, None])
        if rng.random() < 0.25:
            self.tell(seen.Slap(0, seat))
        elif not self.deal.game.pile_each:
            self.tell(seen.Flip(0, card, rng.choice([None, None, seat])))
        elif self.table.laying_out:
            self.tell(seen.Spit(0, tuple(rng.choices(CARDS, k=3))))
        else:
            self.tell(
                rng.choice([*[seen.Play(0, seat, rng.randrange(3), card)] * 6, seen.Out(0, seat)])
            )

    def any_correction(self):
        """The words of any button that the page offers."""
        rng, table, screen = self.rng, self.table, self.deal.game.screen(self.state)
        choices = [c for section in (*screen.corrections, *screen.seating) for c in section.choices]
        choices += screen.answers if table.question else []
        filled = {"depth": str(rng.randint(1, 3)), "card": rng.choice(CARDS), "name": "Di"}
        offered = [[*c.words, *map(filled.get, c.needs)] for c in choices if c.words]
        hands = list(table.hands)
        hands[hands.index(max(hands))] -= 1
        hands[rng.randrange(3)] += 1
        offered += [["recount", *map(str, hands)]] * 3 + [["end"]]
        if not self.deal.game.pile_each and (pile := table.latest(Kind.PILE)):
            offered += [["overrule", str(pile.t / SECOND), rng.choice("ABC")]] * 2
        return parse_correction(rng.choice(offered), table.deal)

    def summary(self):
        header = header_lines(self.deal)
        return history.summary(StoredMatch(Path("1.sqlite"), "", header, self.entries, ""))

    def seen_by_players(self):
        summary, screen = self.summary(), self.deal.game.screen(self.state)
        scores = [(each.races, each.faults) for each in summary.players[:3]]
        table = self.table
        cards = table.hands[:3], table.on_turn, table.question, table.away & {0, 1, 2}
        return cards, screen.piles, screen.owed, scores, summary.match.winner


@pytest.mark.parametrize("name", ["ratscrew", "slam"])
def test_cards_are_conserved_undo_restores_and_the_statistics_follow(name):
    undone = overruled = 0
    for seed in range(60):
        game = Game(name, seed)
        for _ in range(game.rng.randint(3, 25)):
            game.play()
        game.tell(seen.Pause(0))
        earlier = []
        for _ in range(8):
            if earlier and game.rng.random() < 0.4:
                game.tell(seen.Undo(0))
                assert game.seen_by_players() == earlier.pop(), seed
                undone += 1
                continue
            before, steps = game.seen_by_players(), game.state.steps
            game.tell(game.any_correction())
            game.tell(seen.Pause(0))
            if game.state.steps is not steps:
                earlier.append(before)
            else:
                assert game.seen_by_players() == before, seed
        calls = [call for call in game.summary().calls if call.call in RULINGS]
        standing = sorted(
            (round(call.t * SECOND), call.call) for call in calls if not call.overruled
        )
        assert standing == sorted((call.t, call.kind) for call in game.table.standing), seed
        overruled += len(calls) - len(standing)
    assert min(undone, overruled) > 20


def test_edits_and_undos_in_a_row_give_the_clean_script_of_the_corrected_game():
    foods, compared = ["egg", "jam", "ham", "cod", "muncher-3"], 0

    def script(pile):
        lines = (
            f"{t} flip {card} | {f'{t + 0.4} slap {by}' if by else ''}" for t, card, by in pile
        )
        return "|".join(lines)

    def result(game):
        piles = [(c["player"], c["cards"]) for c in game.lines[:-1] if c["call"] == "pile"]
        return game.state, piles[-1:] if not game.state[-2] else None

    for seed in range(300):
        rng = random.Random(seed)
        pile = [(10 * n, rng.choice(foods), rng.choice(["", "", "", "C"])) for n in range(1, 5)]
        play, earlier = script(pile), []
        for t in range(50, 54):
            if "pile" in " ".join(ruled(script(pile)).calls):
                break
            depth, card = rng.randint(1, len(pile)), rng.choice(foods)
            at, was, by = pile[place := len(pile) - depth]
            verb = rng.choice(["change", "insert", "remove", "undo"])
            if verb == "undo" and earlier:
                pile, play = earlier.pop(), f"{play} | {t} undo"
                continue
            if verb == "insert" and depth > 1 and not by:
                edit, words_after = [(at, was, by), (pile[place + 1][0] - 0.3, card, "")], card
            elif verb == "remove" and not by and len(pile) > 1:
                edit, words_after = [], ""
            else:
                verb, edit, words_after = "change", [(at, card, by)], card
            earlier.append(pile)
            pile = [*pile[:place], *edit, *pile[place + 1 :]]
            play += f"| {t} {verb} {depth} {words_after}"
        if earlier:
            assert result(ruled(play)) == result(ruled(script(pile))), seed
            compared += 1
    assert compared > 100
