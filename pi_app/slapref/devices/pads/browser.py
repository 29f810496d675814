"""Pads in browsers: touch screens, game controllers and keys, each timed by its own clock.

A browser answers a stream of pings, and so keeps saying that it has told everything up to now. A
slow one delays a call until it has, and so cannot change it. Each pad's tie window grows with how
uncertain its browser's clock is.
"""

from collections import deque
from dataclasses import dataclass, field

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import Pad, Trouble
from slapref.devices.browser_clock import BrowserClock
from slapref.devices.pads.edges import NewsBuffer, PadNews, Pads
from slapref.devices.pads.wiring import MAX_PADS

TIE_MS = 20
SAMPLING = SECOND // 60  # a screen or a controller is looked at 60 times a second
DISPATCH = 40 * MS  # within which a browser hands a touch to its page
LATEST = 400 * MS  # a slap that takes longer than this to arrive does not count
SILENCE = 1500 * MS
RACE = SECOND  # after an edge, for which offsets and windows are held still
SLACK = 2 * MS  # by which a window may be too wide, so that it seldom changes


@dataclass(frozen=True)
class PadMessage:
    link: int  # each connection has a number of its own
    arrived: int  # on the monotonic clock, as `heard` is
    heard: int  # the last ping
    now: int  # on the browser's clock, as the presses are
    pads: list[Pad]  # that it has
    presses: list[tuple[int, Pad]]


@dataclass
class Link:
    clock: BrowserClock = field(default_factory=BrowserClock)
    offset: int = 0
    window: int = 0
    complete: int = -NEVER  # these three are on the monotonic clock
    heard_at: int = -NEVER
    edge_at: int = -NEVER

    def sync(self, message: PadMessage, racing: bool) -> None:
        jumped = self.clock.sample(message.heard, message.now, message.arrived)
        if jumped or not self.window or message.arrived - self.edge_at >= RACE:
            self.offset = self.clock.offset  # but not between two slaps on one screen
        needed = SAMPLING + 2 * self.clock.error_of(self.offset)
        if needed > self.window or (needed < self.window - SLACK and not racing):
            self.window = min(SECOND, (needed // MS + 1) * MS)
        self.heard_at = message.arrived


class BrowserPads(Pads):
    def __init__(self) -> None:
        self.piezos = [False] * MAX_PADS
        self._inbox: deque[PadMessage] = deque(maxlen=2_000)
        self._links: dict[int, Link] = {}
        self._holders: dict[Pad, Link] = {}
        self._claimed_at: dict[Pad, int] = {}  # by its holder
        self._offline: set[Pad] = set()
        self._news, self._origin, self._edge_at = NewsBuffer(), 0, -NEVER

    @property
    def connected(self) -> list[Pad]:
        return sorted(self._holders)

    @property
    def share_a_clock(self) -> bool:
        return len({id(link) for link in self._holders.values()}) < 2

    def receive(self, message: PadMessage) -> None:
        """Take a browser's message, on any thread."""
        self._inbox.append(message)

    def start(self, origin: int) -> None:
        self._origin, self._news = origin, NewsBuffer()

    def read(self, now: int) -> PadNews:
        while self._inbox:
            self._take(self._inbox.popleft())
        here = self._origin + now
        self._links = {n: link for n, link in self._links.items() if here - link.heard_at < SILENCE}
        for pad in self.connected:
            if here - self._claimed_at[pad] >= SILENCE:
                del self._holders[pad]
                self._offline.add(pad)
                self._news.add_trouble(Trouble.OFFLINE, pad)
        marks = (max(link.complete, here - LATEST) for link in self._holders.values())
        windows = {pad: link.window for pad, link in self._holders.items()}
        return self._news.release(min([here, *marks]) - self._origin, tie_windows=windows)

    def _take(self, message: PadMessage) -> None:
        link, arrived = self._links.setdefault(message.link, Link()), message.arrived
        link.sync(message, racing=arrived - self._edge_at < RACE)
        self._hold(link, message)
        for theirs, pad in message.presses:
            link.edge_at = self._edge_at = arrived
            if (t := theirs + link.offset) < arrived - LATEST:
                self._news.add_trouble(Trouble.LATE, pad)
            else:
                self._news.add_edge(min(max(t, link.complete), arrived) - self._origin, pad)
        link.complete = max(link.complete, min(message.now + link.offset, arrived) - DISPATCH)

    def _hold(self, link: Link, message: PadMessage) -> None:
        """Give each pad to the browser that last slapped it, or else to one that is answering."""
        slapped = {pad for _, pad in message.presses}
        for pad in {*message.pads, *slapped}:
            lapsed = message.arrived - self._claimed_at.get(pad, -NEVER) > LATEST
            if pad in slapped or lapsed or self._holders.get(pad, link) is link:
                self._holders[pad], self._claimed_at[pad] = link, message.arrived
            if pad in self._offline:
                self._offline.remove(pad)
                self._news.add_trouble(Trouble.WORKING, pad)
