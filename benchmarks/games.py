"""Referees whole simulated games of Slamwich and Ratscrew, with nobody to put anything right.

Even seeds are Slamwich, and odd ones Ratscrew. It plays the games asked for, and then more until
there have been enough flips. The frames go straight to the vision worker, with no video between.
"""

import argparse
import sys
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import cv2

from family.recording import Recording as Film
from footage import counted, events_in, judged, summary
from recordings import Recording, filmed_game
from refereeing import referee_for, refereed
from slapref.notation import words
from slapref.referee.referee import Judged
from slapref.rules.games import game_called
from slapref.vision.messages import WatchConfig
from slapref.vision.worker import VisionWorker

GAMES = ("slamwich", "ratscrew")
FAULTS = ("flip missed", "flip false", "flip misread")


def set_up(film: Film) -> tuple[Recording, WatchConfig]:
    """Return the truth about a simulated game, and how the camera is to watch it."""
    recording, deck = filmed_game(Path(film.name), film.truth(), Path()), film.deal.game.deck
    return recording, WatchConfig(film.deck.name, deck.spelling, recording.pile, twins=deck.taught)


def score(hands: Path, strips: Path, seed: int) -> Counter[str]:
    cv2.setNumThreads(1)
    film = Film(hands, game_called(GAMES[seed % 2]), seed)
    deal, (recording, config) = film.deal, set_up(film)
    assert recording.game
    referee, whole = referee_for(deal), Judged()
    for _, now in refereed(referee, VisionWorker(config), film.frames(), film.game.edges):
        whole.observations += now.observations
        whole.calls += now.calls
    lines = [dict(words.call_fields(call, deal)) for call in whole.calls]
    lines.append(dict(words.state_fields(referee.state.rules.table)))
    counts = judged(recording.game, lines)
    counts.update(counted(recording, events_in(whole.observations), film.frames, strips))
    counts["flips"] = len(film.game.flips)
    print(f"{film.name}: {summary(counts)}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=Path, help="a folder of photographs of hands on green")
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--flips", type=int, default=20_000)
    parser.add_argument("--strips", type=Path, default=Path("build/misses"))
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    options = parser.parse_args()
    games, total = Counter[str](), Counter[str]()
    with Pool(options.jobs) as pool:
        seeds = range(options.first_seed, options.first_seed + options.games + options.flips // 20)
        for counts in pool.imap(partial(score, options.hands, options.strips), seeds):
            total.update(counts)
            if total["games"] == options.games:
                games = total.copy()
                print(f"== {summary(games)}", flush=True)
            if games and total["flips"] >= options.flips:
                break
    print(f"== {summary(total)}")
    right = games["games right"] >= 0.85 * options.games and games["questions"] <= 2 * options.games
    sys.exit(not right or sum(total[fault] for fault in FAULTS) > total["flips"] / 2000)


if __name__ == "__main__":
    main()
