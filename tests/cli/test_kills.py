"""Kills any one of a game's processes at a random moment, many times over."""

import json
import os
import random
import signal
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial

import pytest

from brokers import until
from browsing import Running, children
from filming import film, save_video
from slapref.simulator import moves, standard_deck
from slapref.simulator.moves import Arm
from slapref.simulator.stage import Sprite
from slapref.storage import journal
from slapref.storage.resuming import resumable, unfinished

KILLS, FLIPS, PACE = int(os.environ.get("KILLS", "200")), 16, 0.55


def busy_game(folder):
    """A Slip Slap by both players on nearly every card, so that a call is never far off."""
    cards = [f"{rank}{suit}" for suit in "SD" for rank in "23456789"]
    flips = [
        (
            PACE * n,
            partial(moves.flip, arm=Arm(1j, 0), card=Sprite(standard_deck.face(card), 0j, n)),
        )
        for n, card in enumerate(cards[:FLIPS])
    ]
    slaps = [f"{PACE * n + 0.42 + 0.1 * pad:.3f},{pad + 1}" for n in range(FLIPS) for pad in (0, 1)]
    (folder / "pads.csv").write_text("\n".join(["t,pad", *slaps]))
    camera = save_video(folder / "v.avi", film(*flips))
    return (
        "play",
        "--game",
        "snap",
        "--players",
        "A,B",
        "--json",
        "--camera",
        camera,
        "--pads",
        folder / "pads.csv",
    )


@pytest.mark.soak
def test_no_announced_call_is_lost(spoken, tmp_path):
    rng, game, victims, announced = random.Random(8), busy_game(tmp_path), Counter(), 0
    for number in range(1, KILLS + 1):
        (tmp_path / "spoken").write_text("")
        with closing(Running(*game)) as slapref:
            until(lambda: "Slip" in spoken())
            time.sleep(rng.uniform(0, 1.2))
            family = {"referee": slapref.referee, "page": until(lambda: page_of(slapref))}
            family["vision"] = next(p for p in children(slapref.referee) if is_vision(p, family))
            victims[victim := rng.choice(sorted(family))] += 1
            os.kill(family[victim], signal.SIGKILL)
            if victim == "page":  # play goes on
                heard = spoken().count("Slip")
                until(lambda heard=heard: spoken().count("Slip") > heard)
                os.kill(family["referee"], signal.SIGKILL)
            slapref.process.wait(60)
        record = journal.read_match(journal.find_match(str(number)))
        stored = [json.loads(body) for body in record.bodies("call")]
        printed = [line for line in map(json.loads, slapref.out) if line["call"] != "state"]
        said = [line.strip() for line in spoken().splitlines() if "Slip" in line]
        assert {(c["t"], c["call"]) for c in printed} <= {(c["t"], c["call"]) for c in stored}
        assert not Counter(said) - Counter(call.get("said") for call in stored)
        if victim != "vision":
            match = resumable(record)
            assert match
            assert not match.state.rules.table.over
            assert not record.bodies("closed")
        assert not unfinished(simulated=False)  # a recording is not offered at a real table
        announced += len(printed)
    print(f"{dict(victims)}: all {announced} printed calls, and all that were spoken, were stored")


def page_of(slapref):
    with suppress(StopIteration):
        return slapref.server
    return None


def is_vision(pid, family):
    with suppress(OSError), open(f"/proc/{pid}/cmdline") as command:
        return pid != family["page"] and "spawn_main" in command.read()
    return False
