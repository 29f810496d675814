"""What a table's page is told."""

from typing import Literal

from slapref.core.observations import Pad
from slapref.devices.sound.sound_cards import SoundCard
from slapref.devices.sound.speakers import SpokenLine
from slapref.protocol.coaching_views import CoachView, GuideView, PracticeView
from slapref.protocol.commands import Step
from slapref.protocol.event_views import TableEventView
from slapref.protocol.match_views import MatchView
from slapref.protocol.preferences import Model
from slapref.protocol.set_up_views import SetUpView

Stage = Step | Literal["match", "offer"]


class SoundView(Model):
    tab: int | None  # the page that speaks; None for the computer
    lines: list[SpokenLine]
    cut: int  # the number of the last line that was cut off
    sound_cards: list[SoundCard]  # the computer's
    in_use: SoundCard | None


class PairedView(Model):
    set_up: SetUpView
    sound: SoundView | None
    offer: list[tuple[str, Pad]]  # the players of a match that was cut short
    address: str
    simulated: bool
    recorded: bool
    may_join: bool
    error: tuple[int, str]  # how many commands were refused, and why the last was
    receipts: list[int]


class View(Model):
    stage: Stage
    match: MatchView | None
    event: TableEventView | None
    guide: GuideView
    practice: PracticeView | None
    coach: CoachView | None  # only in a coached game
    paired: PairedView | None  # None for a browser that may only watch
