"""`slapref play`, on the film and edges of `rounds.py`. It prints the time of what it learns."""

import json
import os
import signal
import sys
import time
from contextlib import closing
from functools import partial
from typing import Any
from unittest.mock import patch

from rounds import Rounds, RoundsCamera
from slapref.cli.main import parser
from slapref.cli.matches import given, running
from slapref.cli.output import notice
from slapref.core.calls import Call
from slapref.core.observations import Flip, Named
from slapref.devices.pads.kinds import SeatedPads
from slapref.devices.pads.recording import RecordedPads
from slapref.host.devices import Devices, SteppedDevices
from slapref.host.match import Match
from slapref.host.run_mode import RunMode
from slapref.vision.decks import catalog
from slapref.vision.messages import Report, WatchConfig
from slapref.vision.process import VisionProcess


def stamp(what: str, which: object) -> None:
    os.write(2, f"stamp {json.dumps([what, which, time.monotonic_ns()])}\n".encode())


class TimedDevices(Devices):
    def reports(self) -> list[Report]:
        reports = super().reports()
        for seen in (seen for report in reports for seen in report.observations):
            if isinstance(seen, Flip | Named):
                stamp("card", seen.card)
        return reports


def announce(match: Match, call: Call, usual: Any = Match._announce) -> None:
    usual(match, call)
    if call.patterns:
        stamp("award", call.t)


def play(rounds: Rounds, begin: str, *flags: str) -> None:
    """It begins as a `recording`, with a `deal`, or with an `offer` to resume."""
    options = parser().parse_args(["play", "--game", rounds.game, *flags])
    deck = catalog.DEMO if rounds.game == "slamwich" else "standard"
    chosen = given(options, ["Ana", "Ben"]).changed({"deck": deck})
    devices = (
        SteppedDevices(notice, VisionProcess) if rounds.hurried else TimedDevices(notice, False)
    )
    devices.use_pads(SeatedPads(RecordedPads(rounds.played()[2], 2), range(2)))
    with (
        patch.object(Match, "_announce", announce),
        closing(devices),
        running(options, devices, chosen, partial(RunMode, recorded=begin == "recording")) as host,
    ):
        devices.begin(partial(RoundsCamera, rounds), WatchConfig())
        stamp("origin", devices.origin)
        if begin == "offer":
            host.open()
        else:
            host.deal()


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    play(Rounds(**json.loads(sys.argv[1])), *sys.argv[2:])
