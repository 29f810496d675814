"""Pads on a Pico, which stamps their edges itself and reports over USB serial."""

import re
from binascii import crc32
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from slapref.core.clock import MS, NEVER, SECOND, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.core.observations import Trouble
from slapref.devices.pads.edges import NewsBuffer, PadNews
from slapref.devices.pads.pico_port import Port
from slapref.devices.pads.wiring import PICO_PINS, Wiring

VERSION = 1
TICK = 400  # ns
LONGEST_LINE = 200
# Noise may have eaten the line end before it, so a line is known by its form alone.
LINE = re.compile(
    rb"(?P<text>(?P<boot>[0-9a-f]{6}) (?P<sequence>\d{1,15}) (?P<kind>edge|beat) (?P<tick>\d{1,18})"
    rb" (?P<rest>\d [01] [01]|\d{1,3} [udnx]{8} [01]{8})) (?P<sum>[0-9a-f]{8})"
)

MOST_DRIFT = 300e-6
RACE = 150 * MS  # without an edge, before the offset may move
LONGEST_HOLD = 2 * SECOND  # after which a chattering pad lets it creep
CREEP = 2_000  # in each beat

SKEW = MS // 2  # allowed between the Pico's timer and its stampers
ASK_AGAIN, GIVE_UP = 20 * MS, 200 * MS  # for a line that came corrupt
SILENCE = 2 * SECOND
RETRY = SECOND // 2
GREETING = 3 * SECOND
FLASH = "Run `slapref pads flash`."
LATCHES = (
    "GP{} would stay high after a slap: this is an early Pico 2, or GP22 is wired to something. "
    "Leave GP22 free. On an early Pico 2 use buttons to ground, with --pins button."
)


@dataclass(frozen=True)
class PicoLine:
    boot: bytes
    sequence: int  # how many edges there have been since it started
    t: int  # on the Pico's clock


@dataclass(frozen=True)
class Stamp(PicoLine):
    pad: int
    high: bool
    last: bool  # in a full queue, so later ones may have been dropped


@dataclass(frozen=True)
class Beat(PicoLine):
    version: int
    pulls: str
    levels: str


class LineReader:
    """Parses the lines that the Pico sends, dropping any that fails its checksum."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Stamp | Beat]:
        data, lines, end = self._unfinished + data, list[Stamp | Beat](), 0
        for match in LINE.finditer(data):
            if crc32(match["text"]) != int(match["sum"], 16):
                continue
            start = (match["boot"], int(match["sequence"]), int(match["tick"]) * TICK)
            number, one, two = match["rest"].decode().split()
            if match["kind"] == b"edge":
                lines.append(Stamp(*start, int(number), one == "1", two == "1"))
            elif len(one) == 8:
                lines.append(Beat(*start, int(number), one, two))
            end = match.end()
        self._unfinished = data[end:][-LONGEST_LINE:]
        return lines


class PicoClock:
    """Maps the Pico's clock to this computer's, from when its beats arrive.

    USB only ever delays a beat, so the quickest of each second shows the true offset best. Those
    give the drift. The offset is held still around slaps, so that they compare in the Pico's ticks.
    """

    def __init__(self) -> None:
        self.offset = 0
        self._quickest: deque[tuple[int, int]] = deque(maxlen=20)  # Pico time, and offset
        self._drift = 0.0
        self._last_edge = self._moved_at = -NEVER

    def edge(self, pico: int) -> None:
        self._last_edge = max(self._last_edge, pico)

    def beat(self, pico: int, arrived: int) -> None:
        quickest, sample = self._quickest, (pico, arrived - pico)
        # Seconds of arrival, so that the beats that a stall held up count as one.
        if not quickest or arrived // SECOND != sum(quickest[-1]) // SECOND:
            if len(quickest) > 3:
                slopes = ((b[1] - a[1]) / max(1, b[0] - a[0]) for a, b in combinations(quickest, 2))
                self._drift = max(-MOST_DRIFT, min(MOST_DRIFT, median(slopes)))
            quickest.append(sample)
        elif sample[1] < quickest[-1][1]:
            quickest[-1] = sample
        recent = list(quickest)[-4:]
        best = min(offset + round(self._drift * (pico - then)) for then, offset in recent)
        if pico - self._last_edge >= RACE or self._moved_at == -NEVER:
            self.offset, self._moved_at = best, pico
        elif pico - self._moved_at >= LONGEST_HOLD:
            self.offset += max(-CREEP, min(CREEP, best - self.offset))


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
        self, wiring: Sequence[Wiring], port: Port, clock: Callable[[], int] = monotonic_ns
    ) -> None:
        if strays := [pad.pin for pad in wiring if pad.pin not in PICO_PINS]:
            raise BadInputError(f"--pins: GP{strays[0]} is no pad pin. Use a Pico's GP2 to GP9.")
        self.piezos = [pad.piezo for pad in wiring]
        self._wired = {PICO_PINS.index(pad.pin): (n, pad) for n, pad in enumerate(wiring)}
        # Unused pins are pulled down, so that they do not chatter.
        self._pulls = "".join(self._wired[n][1].pull if n in self._wired else "d" for n in range(8))
        self._port, self._clock, self._origin = port, clock, 0
        self._reader, self._news = LineReader(), NewsBuffer()
        self._session: Session | None = None
        self._unplugged, self._refusal = False, ""
        port.open()
        self._received_at = self._tried_at = clock()
        self._sent_at = -NEVER

    def greet(self) -> None:
        """Wait for the first beat, so that a Pico without the program is refused before play."""
        until = self._clock() + GREETING
        while not self._session and not self._refusal and self._clock() < until:
            self._port.wait(0.05)
            self._read_port()
        if not self._session:
            self.close()
            raise BadInputError(self._refusal or f"the Pico is silent. {FLASH}")

    def start(self, origin: int) -> None:
        self._port.discard()
        self._origin, self._received_at, self._session = origin, self._clock(), None
        self._news = NewsBuffer()

    def read(self, now: int) -> PadNews:
        self._read_port()
        if not (session := self._session):
            return self._news.release(now)
        complete = min(now, session.complete + session.clock.offset - self._origin)
        held = (
            number
            for place, (number, pad) in self._wired.items()
            if (session.levels[place] == "1") == pad.active_high
        )
        return self._news.release(complete, held)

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
            self._news.add_trouble(Trouble.UNPLUGGED)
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
            self._news.add_trouble(Trouble.LOST_EDGES)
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
        latching = [n for n in self._wired if beat.pulls[n] == "x" and self._pulls[n] != "u"]
        pulls = "".join(
            "d" if pull == "x" and n not in self._wired else pull
            for n, pull in enumerate(beat.pulls)
        )
        if beat.version != VERSION:
            self._refusal = f"the Pico has another release's program. {FLASH}"
        elif latching:
            self._refusal = LATCHES.format(PICO_PINS[latching[0]])
        elif pulls == self._pulls:
            self._session = Session(beat)
            if self._unplugged:
                log.info("found the Pico again")
                self._news.add_trouble(Trouble.WORKING)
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
            self._news.add_trouble(Trouble.LOST_EDGES)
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
            self._news.add_edge(t, number, pressed)
        if stamp.last:
            self._news.add_trouble(Trouble.LOST_EDGES, number)

    def fileno(self) -> int | None:
        return self._port.fileno()

    def close(self) -> None:
        self._port.close()
