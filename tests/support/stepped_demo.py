"""`slapref demo` on a virtual clock, which `browsing.Demo` works through standard input.

The frames are the clock. It runs for as long as the test asks, and after each of the page's
commands for just long enough to judge it. So a seed gives the same game on any machine.
"""

import queue
import sys
import time
from collections import deque
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext

from slapref.cli import demo, matches
from slapref.cli.main import main
from slapref.core.clock import SECOND
from slapref.devices.sound.voice import Voice
from slapref.host.devices import SteppedDevices
from slapref.host.host import Host


class Moves(queue.SimpleQueue):
    """Takes moves to the camera at once, where the real queue has a thread in between."""

    def cancel_join_thread(self):
        pass


class Table(SteppedDevices):
    complete = 0  # the camera has told everything from before this time

    def reports(self):
        reports = super().reports()
        self.complete = reports[-1].complete
        return reports


class PromptVoice(Voice):
    def say(self, line, chime=None):
        """Wait for the line's turn, since play would outrun the voice and have it dropped."""
        super().say(line, chime)
        while self._lines:
            time.sleep(0.001)


class HeldHost(Host):
    def run(self, messages, show):
        test, table = Connection(sys.stdin.fileno()), self._devices

        def ticks():
            """Yield the page's commands for each tick, and wait while the clock is held."""
            waiting = deque()
            yield []
            show(self.view())
            while True:
                waiting.extend(messages())
                if waiting:
                    sent_at = table.now()
                    yield [waiting.popleft()]
                    while table.complete <= sent_at:
                        yield []
                    show(self.view())
                elif test.poll(0.005):
                    end = table.now() + test.recv() * SECOND
                    while table.now() < end:
                        yield []
                    show(view := self.view())
                    test.send(view)

        super().run(ticks().__next__, show)


if __name__ == "__main__":
    table = Table(demo.notice)
    demo.Devices = lambda warn, forgiving: table
    matches.Voice = lambda warn, speech: PromptVoice(
        warn, speech, lambda: table.origin + table.now()
    )
    matches.Host = HeldHost
    SpawnContext.Queue = Moves
    sys.exit(main())
