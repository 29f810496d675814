"""Where the referee's words go: the terminal, the speaker and the panel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from slapref.core.calls import Call, Kind, Topic
from slapref.devices.panel import Panel
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.voice import Voice
from slapref.notation import words

CHIMES = {
    Kind.PILE: Chime.GOOD,
    Kind.WINNER: Chime.GOOD,
    Kind.SLIP_SLAP: Chime.BAD,
    Kind.ASK: Chime.ASK,
    Kind.TIE: Chime.ASK,
    Kind.SLAP_OFF: Chime.GO,
    Kind.ILLEGAL: Chime.BAD,
    Kind.MUST_PLAY: Chime.ASK,
}
SELF_EVIDENT = (Topic.TAKEN, Topic.WHO_OUT, Topic.COUNTS)  # they say how to answer


@dataclass(frozen=True)
class Outlets:
    write: Callable[[str], None]
    warn: Callable[[str], None]
    as_json: bool
    voice: Voice | None
    panel: Panel

    def say(self, line: str, chime: Chime | None = None) -> None:
        if self.voice:
            self.voice.say(line, chime)

    def tell(self, line: str, spoken: str | None = None) -> None:
        """Something that is no call, and so stays out of the JSON."""
        self.say(spoken or line)
        (self.warn if self.as_json else self.write)(line)

    def announce(self, call: Call, spoken_names: Sequence[str], live: bool) -> None:
        self.panel.announce(call)
        if call.kind == Kind.MARGIN:
            return
        line = words.sentence(call, spoken_names)
        for_the_pile = call.reason == Topic.SHOUT or call.pile is None
        if live and call.kind == Kind.ASK and for_the_pile and call.reason not in SELF_EVIDENT:
            line += f" {words.HOW_TO_ANSWER}"
        if call.reason == "layout-empty":
            line += " Pick a pile."
        elif live and call.kind == Kind.OUT:
            line += " Any cards left? Slap your pad."
        self.say(line, CHIMES.get(call.kind))
