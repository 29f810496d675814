"""A simulated table at an event, as a program: the real host and link, on a hurried clock.

Each game is Snap, in which the name that is first in the alphabet wins every pile. With
--challenge, another player challenges the first pile, which is filmed, and waits for a ruling.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from evening import Evening
from slapref.cli.matches import open_link
from slapref.link import ticket
from slapref.link.table_state import TableState
from slapref.vision.messages import Clip

FRAMES = 8


class TableProcess:
    """This program, with a folder of its own."""

    def __init__(self, home, joined, *flags):
        self.home = home
        (home / "tournament").mkdir(parents=True, exist_ok=True)
        (home / "tournament" / "ticket.txt").write_text(ticket.text_of(joined))
        self.start(*flags)

    def start(self, *flags):
        settings = os.environ | {"SLAPREF_HOME": str(self.home)}
        command = [sys.executable, __file__, self.home, *flags]
        self.process = subprocess.Popen(command, env=settings, stdout=subprocess.PIPE)

    @property
    def unsent(self):
        assert self.process.poll() is None
        kept = self.home / "tournament" / "table.json"
        return TableState.model_validate_json(kept.read_bytes()).results if kept.exists() else []

    def close(self):
        self.process.kill()
        self.process.communicate()


def film(table):
    """Store the clip that the host last asked for: a disc that crosses the picture."""
    import cv2
    import numpy as np

    from slapref.devices.camera.frames import Frame
    from slapref.vision import clips

    clip = [each for each in table.camera.commands if isinstance(each, Clip)][-1]
    frames = []
    for n, t in enumerate(np.linspace(clip.start, clip.end, FRAMES, dtype=int)):
        picture = np.full((270, 360, 3), (70, 110, 40), np.uint8)
        cv2.circle(picture, (40 + 40 * n, 135), 36, (150, 190, 235), -1)
        frames.append(Frame(int(t), clips.packed(picture)))
    clips.store(clip, frames)


def take_a_step(table, flags):
    view = table.view
    match, check, challenges = view.match, view.event.check, view.event.challenges
    if not match:
        table.hit(check.pads[check.passed][1]) if check else table.wait(0.2)
    elif challenges.open or challenges.owed:
        table.wait(0.2)
    elif match.phase == "deal":
        table.hit(0)
    elif match.phase == "over":
        table.wait(2)
    elif match.paused:
        table.wait(1.5).hit(match.turn)
    else:
        names = [player.name for player in match.players]
        first, last = names.index(min(names)), names.index(max(names))
        table.flip("5C", "5D", then=0.4).hit(first, then=0.02)
        if "--challenge" in flags:
            flags.remove("--challenge")
            film(table.hit(last).wait(1))
            table.do("challenge", seat=last)
        table.wait(1.4).clear()
        if "--stop-in-play" in flags:
            print("in play", flush=True)
            signal.pause()


def main():
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        table = Evening(Path(scratch), 0, {"open_link": open_link}, game="snap", deck="")
        table.host.open()
        while True:
            take_a_step(table, sys.argv)
            time.sleep(0.03)


if __name__ == "__main__":
    main()
