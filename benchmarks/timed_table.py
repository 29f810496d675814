"""`slapref play`, on the film and edges of `rounds.py`. It prints the time of what it learns."""

import json
import os
import signal
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

from rounds import Rounds, RoundsCamera
from slapref.cli.main import parser
from slapref.cli.matches import evening, given
from slapref.cli.output import notice
from slapref.core.calls import Call
from slapref.core.observations import Flip, Named
from slapref.devices.pads.devices import SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.host.outlets import Outlets
from slapref.host.rig import Rig
from slapref.vision.decks import deck_file
from slapref.vision.worker import Aim, Report


def stamp(what: str, which: object) -> None:
    os.write(2, f"stamp {json.dumps([what, which, time.monotonic_ns()])}\n".encode())


class TimedRig(Rig):
    def reports(self) -> list[Report]:
        reports = super().reports()
        for seen in (seen for report in reports for seen in report.observations):
            if isinstance(seen, Flip | Named):
                stamp("card", seen.card)
        return reports


class HurriedRig(Rig):
    """The frames are its clock."""

    _now = 0

    def now(self) -> int:
        return self._now

    def reports(self) -> list[Report]:
        reports = super().reports()
        self._now = max([self._now, *(report.t + 1 for report in reports)])
        return reports


def announce(outlets: Outlets, call: Call, *how: Any, usual: Any = Outlets.announce) -> None:
    usual(outlets, call, *how)
    if call.patterns:
        stamp("award", call.t)


def play(rounds: Rounds, begin: str, *flags: str) -> None:
    """It begins as a `recording`, with a `deal`, or with an `offer` to resume."""
    options = parser().parse_args(["play", "--game", rounds.game, *flags])
    deck = deck_file.DEMO if rounds.game == "slamwich" else "standard"
    chosen = replace(given(options, ["Ana", "Ben"]), deck=deck)
    pads = SeatedPads(RecordedPads(rounds.played()[2], 2), range(2))
    with (
        patch.object(Outlets, "announce", announce),
        closing((HurriedRig if rounds.hurried else TimedRig)(notice, forgiving=False)) as rig,
        evening(options, rig, chosen, recorded=begin == "recording") as host,
    ):
        rig.begin(partial(RoundsCamera, rounds), Aim(), pads)
        stamp("origin", rig.origin)
        if begin == "offer":
            host.open()
        else:
            host.deal()


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    play(Rounds(**json.loads(sys.argv[1])), *sys.argv[2:])
