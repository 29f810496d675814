"""Pads on a Pico, which stamps their edges itself and reports over USB serial."""

import time
from collections.abc import Callable, Sequence

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.core.observations import Trouble
from slapref.devices.pads.edges import Edge, PadNews, Settling
from slapref.devices.pads.pico_clock import PicoClock
from slapref.devices.pads.pico_lines import VERSION, Beat, LineReader, Stamp
from slapref.devices.pads.pico_port import Port
from slapref.devices.pads.wiring import PICO_PINS, Wiring

SKEW = MS // 2  # allowed between the Pico's timer and its stampers
ASK_AGAIN, GIVE_UP = 20 * MS, 200 * MS  # for a line that came corrupt
SILENCE = 2 * SECOND
RETRY = SECOND // 2
GREETING = 3 * SECOND
FLASH = "Run `slapref pads flash`."


class Session:
    """One run of the Pico's program, over one connection."""

    def __init__(self, first: Beat) -> None:
        self.boot, self.sequence = first.boot, first.sequence
        self.clock = PicoClock()
        self.complete = first.t  # on the Pico's clock
        self.levels = first.levels
        self.gap_since = NEVER


class PicoPads:
    def __init__(
        self, wiring: Sequence[Wiring], port: Port, clock: Callable[[], int] = time.monotonic_ns
    ) -> None:
        if strays := [pad.pin for pad in wiring if pad.pin not in PICO_PINS]:
            raise BadInputError(f"--pins: GP{strays[0]} is no pad pin. Use a Pico's GP2 to GP9.")
        self.piezos = [pad.piezo for pad in wiring]
        self._wired = {PICO_PINS.index(pad.pin): (n, pad) for n, pad in enumerate(wiring)}
        # Unused pins are pulled down, so that they do not chatter.
        self._pulls = "".join(self._wired[n][1].pull if n in self._wired else "d" for n in range(8))
        self._port, self._clock, self._origin = port, clock, 0
        self._reader, self._settling = LineReader(), Settling()
        self._session: Session | None = None
        self._edges: list[Edge] = []
        self._troubles: list[tuple[Trouble, int | None]] = []
        self._unplugged, self._version = False, VERSION
        port.open()
        self._received_at = self._tried_at = clock()
        self._sent_at = -NEVER

    def greet(self) -> None:
        """Wait for the first beat, so that a Pico without the program is refused before play."""
        until = self._clock() + GREETING
        while not self._session and self._version == VERSION and self._clock() < until:
            self._port.wait(0.05)
            self._read_port()
        if not self._session:
            self.close()
            why = "is silent" if self._version == VERSION else "has another release's program"
            raise BadInputError(f"the Pico {why}. {FLASH}")

    def start(self, origin: int) -> None:
        self._port.discard()
        self._origin, self._received_at, self._session = origin, self._clock(), None
        self._edges, self._troubles, self._settling = [], [], Settling()

    def read(self, now: int) -> PadNews:
        self._read_port()
        session, complete, held = self._session, now, frozenset[int]()
        if session:
            complete = min(now, session.complete + session.clock.offset - self._origin)
            held = frozenset(
                number
                for place, (number, pad) in self._wired.items()
                if (session.levels[place] == "1") == pad.active_high
            )
        news = PadNews(
            self._settling.release(self._edges, complete), complete, held, self._troubles
        )
        self._edges, self._troubles = [], []
        return news

    def _read_port(self) -> None:
        gone = True
        with logged(OSError):
            lines = self._reader.feed(self._port.read()) if self._port.is_open else []
            arrived = self._clock()
            for line in lines:
                self._on_line(line, arrived)
            gone = arrived - self._received_at > SILENCE
        if gone:
            self._reconnect()

    def _reconnect(self) -> None:
        if not self._unplugged:
            log.warning("lost the Pico")
            self._troubles.append((Trouble.UNPLUGGED, None))
        self._port.close()
        self._session, self._unplugged, self._received_at = None, True, -NEVER
        if self._clock() - self._tried_at >= RETRY:
            self._tried_at = self._clock()
            with logged(BadInputError):
                self._port.open()
                self._received_at = self._tried_at

    def _on_line(self, line: Stamp | Beat, arrived: int) -> None:
        self._received_at = arrived
        if self._session and line.boot != self._session.boot:
            self._session = None
            log.warning("the Pico restarted")
            self._troubles.append((Trouble.LOST_EDGES, None))
        if not self._session and isinstance(line, Beat):
            self._begin(line, arrived)
        if not (session := self._session):
            return
        if isinstance(line, Beat):
            session.clock.beat(line.t, arrived)
            session.levels = line.levels
        if line.sequence - isinstance(line, Stamp) > session.sequence:
            self._mend_gap(session, line, arrived)
        elif isinstance(line, Beat):
            session.complete, session.gap_since = line.t - SKEW, NEVER
        if isinstance(line, Stamp) and line.sequence == session.sequence + 1:
            session.sequence, session.gap_since = line.sequence, NEVER
            self._stamp(session, line)

    def _begin(self, beat: Beat, arrived: int) -> None:
        self._version = beat.version
        if beat.version == VERSION and beat.pulls == self._pulls:
            self._session = Session(beat)
            if self._unplugged:
                log.info("found the Pico again")
                self._troubles.append((Trouble.WORKING, None))
            self._unplugged = False
        elif arrived - self._sent_at >= ASK_AGAIN:
            self._sent_at = arrived
            self._port.write(f"pull {self._pulls}")

    def _mend_gap(self, session: Session, line: Stamp | Beat, arrived: int) -> None:
        """Ask again for missing edges, or give up on them. Meanwhile no later time is complete."""
        session.gap_since = min(session.gap_since, arrived)
        if arrived - session.gap_since >= GIVE_UP:
            log.warning("timed out waiting for edges from the Pico")
            session.sequence = line.sequence - isinstance(line, Stamp)
            self._troubles.append((Trouble.LOST_EDGES, None))
        elif arrived - self._sent_at >= ASK_AGAIN:
            self._sent_at = arrived
            self._port.write(f"again {session.sequence + 1}")

    def _stamp(self, session: Session, stamp: Stamp) -> None:
        if stamp.pad not in self._wired:
            return
        number, pad = self._wired[stamp.pad]
        pressed = stamp.high == pad.active_high
        if pressed or not pad.piezo:
            session.clock.edge(stamp.t)
            t = stamp.t + session.clock.offset - self._origin
            self._edges.append(Edge(t, number, pressed))
        if stamp.last:
            self._troubles.append((Trouble.LOST_EDGES, number))

    def fileno(self) -> int | None:
        return self._port.fileno()

    def close(self) -> None:
        self._port.close()
