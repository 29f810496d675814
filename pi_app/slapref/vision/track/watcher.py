"""Watches a camera's frames for flips and pick-ups, doing as little as it can for each.

Every frame gets a thumbnail. Only if that has stirred, by more than a hand that is leaving, is the
finder run, on a window around the pile; and only when a card that is not the old top card has come
to rest is it read.
"""

from dataclasses import replace

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.pictures import Picture
from slapref.devices.camera.frames import Frame
from slapref.vision.detect.changes import Sight, Thumbnail
from slapref.vision.detect.finder import Window
from slapref.vision.detect.views import count
from slapref.vision.read.reading import Reader
from slapref.vision.track.pile import Event, Pile
from slapref.vision.track.survey import AT_REST, Survey

Box = tuple[int, int, int, int]

NEAR = 1.45  # the side, in cards, of the square in which a stir calls for a look
LINGER = 1400 * MS  # how long a still scene is looked at, while something is unsettled


class Watcher:
    def __init__(self, reader: Reader, box: Box | None = None) -> None:
        self.complete = 0  # no event from before this time is still to come
        self.pile = Pile(reader)
        self._box = box
        self._looked: Thumbnail | None = None
        self._known: Thumbnail | None = None  # at the last look or stir
        self._passed: Frame | None = None  # the last frame, if it was not looked at
        self._stirred_at = 0
        self._survey: Survey | None = None

    def see(self, frame: Frame) -> list[Event]:
        t, picture, pile = frame.t, cropped(frame.picture, self._box), self.pile
        thumbnail = Thumbnail(picture)
        window = pile.before.window if pile.before else Window.whole(picture)
        earlier = pile.top.sight if pile.top else None
        near = pile.top.outline.window(NEAR) if pile.top and not pile.is_busy else window
        stirred, leaving = self._stirs(thumbnail, near)
        if stirred:
            self._stirred_at, self._known = t, thumbnail
        idle, passed, self._passed = t - self._stirred_at, self._passed, None
        if stirred and not leaving and passed and pile.top and not pile.is_busy:
            # The frame just before the pile is reached shows best whether a card is coming.
            pile.look(passed.t, Sight(passed.picture, window, pile.before), at_rest=False)
            window = pile.before.window if pile.before else window
        at_rest = idle >= AT_REST
        wanted = idle < LINGER and pile.wants_a_look(at_rest)
        if wanted and pile.holding and self._looked:  # a resting hand shows nothing new
            wanted = count(thumbnail.changes(self._looked) & thumbnail.within(window)) > 1
        if (stirred and not leaving) or wanted:
            self._known = self._looked = thumbnail
            pile.look(t, Sight(picture, window, pile.before), at_rest)
        else:
            self._passed = Frame(t, picture)
            if idle >= LINGER:
                pile.give_up()
        survey = self._surveyed(t, picture, thumbnail, earlier)
        events = self._events()
        undecided = min(pile.undecided_since, survey.undecided_since)
        self.complete = max(self.complete, min(undecided, t + 1))
        return events

    def finish(self) -> list[Event]:
        self.pile.finish()
        return self._events()

    def _stirs(self, thumbnail: Thumbnail, near: Window) -> tuple[bool, bool]:
        """Whether anything has stirred, and whether that is only a hand on its way out."""
        if not self._known:
            return True, False
        changes = thumbnail.changes(self._known)
        if count(changes) <= 1 or count(changes := changes & thumbnail.within(near)) <= 1:
            return False, False
        held = self.pile.holding
        return True, bool(held and count(changes & ~thumbnail.under_a_hand(held)) <= 1)

    def _surveyed(
        self, t: int, picture: Picture, thumbnail: Thumbnail, earlier: Sight | None
    ) -> Survey:
        survey, pile = self._survey, self.pile
        if survey and (found := survey.see(t, picture, thumbnail, pile.is_busy)):
            pile.found_aside(survey.undecided_since, *found)
        top = pile.top.outline if pile.top else None
        # A top card that has slid away lays bare the one beneath, which is no news.
        slid = survey and survey.top and top and top.distance(survey.top) > 0.3
        if not survey or pile.events or slid:
            before = earlier.picture if earlier and top else None
            survey = self._survey = Survey(t, picture, thumbnail, top, before)
        return survey

    def _events(self) -> list[Event]:
        events, self.pile.events = self.pile.events, []
        return [replace(event, t=max(event.t, self.complete)) for event in events]


def cropped(picture: Picture, box: Box | None) -> Picture:
    if not box:
        return picture
    x, y, width, height = box
    rows, columns = picture.shape[:2]
    if min(columns - x, rows - y) < 16:
        raise BadInputError(
            f"--pile lies outside the {columns}x{rows} picture. Give X,Y,W,H inside it."
        )
    return picture[y : y + height, x : x + width]
