"""What a table's page is told while the referee teaches the game."""

from slapref.core.observations import Pad
from slapref.protocol.preferences import Model


class PracticeView(Model):
    card: str | None  # "?" if it is unread
    waiting: list[Pad]
    ms: dict[Pad, int]
    hint: str
