"""Referee simulated games of Slam through the camera pipeline, with photographs for faces.

An arbiter who knows the truth answers the referee's questions, and puts the counts right after
each round, so that every round is scored on its own.
"""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from refereeing import referee_for, refereed
from slapref.core import observations as seen
from slapref.core.calls import Call, Kind, Topic
from slapref.core.clock import MS, SECOND
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.notation.script import line_for
from slapref.referee.referee import UNTIMED
from slapref.rules.deal import even_deal
from slapref.rules.settings import Settings
from slapref.rules.slam.description import SLAM
from slapref.simulator import standard_deck
from slapref.simulator.moves import filmed
from slapref.simulator.slam_game import SlamGame, slam_table
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig
from slapref.vision.worker import VisionWorker

DECKS = ("crops-vedant", "crops-kalkaran")  # the full decks that are sharper than the camera
MATS = (Mat(2, True), Mat(3), Mat(2), Mat(4))
PLAYERS = ("Ana", "Ben", "Cy", "Di")
NEAR = 450 * MS
Landing = tuple[int, int, str | None, int | None, bool]  # t, pile, card, player, turned


@cache
def photographed(cards: Path, deck: str, card: str) -> Picture:
    if card == BACK:
        return standard_deck.face(BACK)
    with (cards / "top.csv").open() as labels:
        file = next(
            r["file"] for r in csv.DictReader(labels) if deck in r["file"] and r["card"] == card
        )
    face = cv2.resize(
        np.asarray(cv2.imread(str(cards / file))), (224, 320), interpolation=cv2.INTER_AREA
    )
    alpha = np.zeros((320, 224), np.uint8)
    cv2.rectangle(alpha, (14, 14), (209, 305), 255, 25, cv2.LINE_AA)
    alpha[14:-14, 14:-14] = 255
    return np.dstack([face, alpha])


def landings(observations: list[seen.Observation]) -> Iterator[Landing]:
    for each in observations:
        if isinstance(each, seen.Play):
            yield each.t, each.pile, each.card, each.player, False
        elif isinstance(each, seen.Spit):
            for pile, card in enumerate(each.cards):
                if card != seen.NO_CARD:
                    yield each.t, pile, card, None, True


def by_rank(observations: list[seen.Observation]) -> Iterator[Landing]:
    for t, pile, card, player, turned in landings(observations):
        yield t, pile, card and card[:-1], player, turned


class Trial:
    def __init__(self, mat: Mat, seed: int, faces: Callable[[str], Picture], rounds: int) -> None:
        self.deal = even_deal(SLAM, PLAYERS[: mat.players], Settings())
        self.game = SlamGame(self.deal, mat, seed, rounds)
        self.stage = slam_table(mat, seed, faces)
        self.heard: list[seen.Observation] = []
        self.calls: list[Call] = []
        self.score = Counter[str]()
        self.notes: list[tuple[int, str]] = []
        self.referee = referee_for(self.deal)
        self._ends = [call for call in self.game.calls if call.kind in (Kind.ROUND, Kind.WINNER)]
        self._answered = self._scored_to = 0
        self._referee(mat)
        for end in self._ends:
            self._score_round(end)
        self._score_cards()
        self._score_stalls()

    def _referee(self, mat: Mat) -> None:
        worker = VisionWorker(WatchConfig("standard", mat=mat, twins=mat.players > 2))
        for now, judged in refereed(self.referee, worker, self._frames(), self.game.edges):
            self.heard += judged.observations
            self.calls += judged.calls
            for answer in self._answers(now):
                self.referee.correct(answer, now)

    def _frames(self) -> Iterator[Frame]:
        for frame in filmed(self.stage, self.game.moves):
            began = time.process_time()
            yield frame
            self.score.update(frames=1, microseconds=round((time.process_time() - began) * 1e6))

    def _answers(self, now: int) -> Iterator[seen.Observation]:
        """Answer who is out as the players would, and put the counts right after each round."""
        for call in self.calls[self._answered :]:
            outs = [
                c for c in self.game.calls if c.kind == Kind.OUT and 0 <= call.t - c.t < 3 * SECOND
            ]
            if call.reason == Topic.WHO_OUT and outs and outs[0].player is not None:
                yield seen.Out(UNTIMED, outs[0].player)
            elif call.reason == Topic.WHO_OUT:
                yield seen.Dismiss(UNTIMED)
        self._answered = len(self.calls)
        if self._ends and now > self._ends[0].t + 2600 * MS:
            yield from self._score_round(self._ends.pop(0))

    def _score_round(self, end: Call) -> list[seen.Observation]:
        table, hands = self.referee.state.rules.table, end.hands or self.game.state.table.hands
        asked = [c.reason for c in self.calls[self._scored_to :] if c.kind == Kind.ASK]
        self._scored_to, right = len(self.calls), table.hands == hands and not table.pile_size
        self.score.update(
            {"rounds": 1, "rounds with a question": bool(asked), "rounds right": right}
        )
        if asked:
            self.notes.append((end.t, f"asked {' '.join(asked)}"))
        if not right and not {Topic.COUNTS, Topic.WHO_OUT, Topic.TAKEN} & set(asked):
            self._fault("rounds wrong, and not asked about", end.t, f"{table.hands} for {hands}")
        awards = [seen.Award(UNTIMED, seat) for seat in table.seats[:-1] if table.pile_size]
        return [
            *awards,
            *(seen.Count(UNTIMED, seat, hands[seat]) for seat in table.seats if not right),
        ]

    def _fault(self, kind: str, t: int, detail: object = "") -> None:
        self.score[kind] += 1
        self.notes.append((t, f"{kind} {detail}"))

    def _score_cards(self) -> None:
        unmatched = list(by_rank(self.heard))
        for t, pile, rank, player, turned in by_rank(self.game.truth):
            self.score["turned cards" if turned else "plays"] += 1
            near = [e for e in unmatched if e[1:3] == (pile, rank) and -NEAR < e[0] - t < 2 * NEAR]
            if not near:
                self._fault("turned cards missed" if turned else "plays missed", t, (pile, rank))
                continue
            unmatched.remove(near[0])
            if near[0][4] != turned:
                self._fault("turned and played confused", t)
            elif near[0][3] != player:
                self._fault("player unknown" if near[0][3] is None else "player wrong", t, pile)
        for t, pile, rank, *_ in unmatched:
            self._fault("false or misread cards" if rank else "unread cards", t, (pile, rank))

        def near_to(call: Call, calls: list[Call], *kinds: Kind) -> bool:
            same = (c for c in calls if c.kind in kinds and c.pile == call.pile)
            return any(
                abs(c.t - call.t) < NEAR
                and (c.card or call.card or "")[:-1] == (call.card or "")[:-1]
                for c in same
            )

        for call in (call for call in self.game.calls if call.kind == Kind.ILLEGAL):
            self.score["illegal cards"] += 1
            if near_to(call, self.calls, Kind.ILLEGAL):
                self.score["illegal cards called"] += 1
            elif near_to(call, self.calls, Kind.ASK):
                self._fault("illegal cards asked about", call.t, call.pile)
            else:
                self._fault("illegal cards let by", call.t, call.pile)
        for call in self.calls:
            if call.kind == Kind.ILLEGAL and not near_to(call, self.game.calls, Kind.ILLEGAL):
                self._fault("legal cards called illegal", call.t, call.pile)
            if call.kind == Kind.MUST_PLAY:
                self._fault("needless reminders", call.t, call.card)
            self.score["counts given"] += call.kind == Kind.COUNT

    def _score_stalls(self) -> None:
        """Where the players wait in silence, only the layouts show that they are stuck."""
        counts = [call.t for call in self.calls if call.kind == Kind.COUNT]
        for before, now in pairwise(self.game.truth):
            counted = any(before.t < t < now.t for t in counts)
            if isinstance(now, seen.Stuck) and now.t - before.t > 4.3 * SECOND:
                if not any(before.t < edge.t < now.t for edge in self.game.edges):
                    self.score.update({"silent stalls": 1, "silent stalls counted": counted})
            elif isinstance(now, seen.Play) and counted:
                self._fault("needless counts", now.t)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cards", type=Path, help="the outside data's cards folder")
    parser.add_argument("seeds", type=int, nargs="*", default=range(4200, 4220))
    parser.add_argument("--scripts", type=Path, help="a folder for each game as seen and as played")
    parser.add_argument("--rounds", type=int, default=1000, help="stop each game after so many")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    total = Counter[str]()
    for seed in options.seeds:
        mat, deck = MATS[seed % len(MATS)], DECKS[seed // len(MATS) % len(DECKS)]
        trial = Trial(mat, seed, partial(photographed, options.cards, deck), options.rounds)
        total += trial.score
        print(f"seed {seed}, {mat}, {deck}: {dict(trial.score)}", flush=True)
        for t, note in sorted(trial.notes):
            print(f"  {t / SECOND:7.2f} {note}", flush=True)
        for name, lines in (("seen", trial.heard), ("truth", trial.game.truth)):
            if options.scripts:
                text = "\n".join(line_for(line, trial.deal) for line in lines)
                (options.scripts / f"{seed}-{name}.txt").write_text(text)
    print(f"{1 - total['plays missed'] / total['plays']:.2%} of plays seen: {dict(total)}")
    print(f"{total['microseconds'] / total['frames'] / 1000:.1f} ms a frame")
    wrong = total["legal cards called illegal"] or total["rounds wrong, and not asked about"]
    strict = total["illegal cards let by"] <= total["illegal cards"] / 100
    if wrong or not strict or total["rounds with a question"] > total["rounds"] / 4:
        raise SystemExit("Short of the goal: see docs/measurements.md.")


if __name__ == "__main__":
    main()
