"""A simulated table at an event, as a program: the real host and post, on a hurried clock.

Each game is Snap, in which the name that is first in the alphabet wins every pile.
"""

import signal
import sys
import tempfile
import time
from pathlib import Path

from evening import Evening
from slapref.cli.matches import open_link


def take_a_step(table, stop_in_play):
    view = table.view
    match, check = view.match, view.event.check
    if not match:
        table.hit(check.pads[check.passed][1]) if check else table.wait(0.2)
    elif match.phase == "deal":
        table.hit(0)
    elif match.phase == "over":
        table.wait(2)
    elif match.paused:
        table.wait(1.5).hit(match.turn)
    else:
        names = [player.name for player in match.players]
        table.flip("5C", "5D", then=0.4).hit(names.index(min(names))).wait(1).clear()
        if stop_in_play:
            print("in play", flush=True)
            signal.pause()


def main():
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        table = Evening(Path(scratch), 0, {"open_link": open_link}, game="snap", deck="")
        table.host.open()
        while True:
            take_a_step(table, "--stop-in-play" in sys.argv)
            time.sleep(0.03)


if __name__ == "__main__":
    main()
