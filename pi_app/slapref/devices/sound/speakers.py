"""Chooses the one device that speaks: this computer, or a browser that has asked to."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from slapref.core.clock import MS, NEVER, monotonic_ns
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.sound_cards import SoundCard
from slapref.devices.sound.speech import plain
from slapref.devices.sound.voice import BACKLOG, RINGS_ON, STALE, Voice

LETTER = 70 * MS  # about how long a browser takes to say one


@dataclass(frozen=True)
class SpokenLine:
    number: int
    text: str
    chime: str | None


class Speakers:
    def __init__(self, voice: Voice, clock: Callable[[], int] = monotonic_ns) -> None:
        self.tab: int | None = None  # the browser's page that speaks
        self.volume, self.muted = 100, False
        self.cut_at = 0  # the page stops any line up to this number
        self._voice, self._clock = voice, clock
        self._lines: deque[tuple[int, SpokenLine]] = deque(maxlen=BACKLOG + 1)
        self._said = self._heard_until = 0

    @property
    def trouble(self) -> str:
        return self._voice.trouble if self.tab is None and not self.muted else ""

    @property
    def is_heard(self) -> bool:
        return self._voice.is_heard or self._clock() < self._heard_until + RINGS_ON

    @property
    def lines(self) -> list[SpokenLine]:
        """What the page may still say. A line that leaves this list is dropped."""
        return [line for due, line in self._lines if self._clock() - due < STALE]

    @property
    def sound_cards(self) -> list[SoundCard]:
        return self._voice.sound_cards

    @property
    def in_use(self) -> SoundCard | None:
        return self._voice.in_use

    def choose(self, sound_card: str) -> None:
        """Have this computer try one of its sound cards before the others."""
        self._voice.chosen, self._voice.in_use = sound_card, None

    def give_to(self, tab: int | None) -> None:
        self.hush()
        self.tab = tab

    def set_volume(self, volume: int, muted: bool) -> None:
        self.volume = self._voice.volume = volume
        self.muted = muted
        if muted:
            self.hush()

    def say(self, line: str, chime: Chime | None = None) -> None:
        if self.muted:
            return
        if self.tab is None:
            self._voice.say(line, chime)
            return
        now, self._said = self._clock(), self._said + 1
        self._lines.append(
            (now, SpokenLine(self._said, plain(line), chime.name if chime else None))
        )
        self._heard_until = max(now, self._heard_until) + LETTER * len(line)

    def cut(self, at: int) -> None:
        """Stop and drop the lines that were due before a time, since play has moved on."""
        self._voice.cut(at)
        self._cut_page(at)

    def hush(self) -> None:
        """Stop and drop every line."""
        self._voice.hush()
        self._cut_page(NEVER)

    def _cut_page(self, at: int) -> None:
        while self._lines and self._lines[0][0] < at:
            self.cut_at = self._lines.popleft()[1].number
        if not self._lines:
            self._heard_until = min(self._heard_until, self._clock())
