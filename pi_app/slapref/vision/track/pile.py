"""Decides, from looks at the pile, when a card has been flipped or the pile picked up."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER
from slapref.core.pictures import Picture
from slapref.vision.detect.changes import Sight
from slapref.vision.detect.finder import Look, Outline, Window, closer
from slapref.vision.detect.views import count
from slapref.vision.read.matching import Cutout, overlaid
from slapref.vision.read.reading import BACK, Reader, Reading
from slapref.vision.track.candidate import Candidate
from slapref.vision.track.top import SAME, Fit, Top
from slapref.vision.track.trail import Trail

WINDOW_CARDS = 2.7
BARE_CARDS = 4.2  # wider, since the next pile may start elsewhere
CERTAIN = 0.99  # a reading less sure than this needs a second
LIKELY = 0.75  # an unsure reading that at least shows that there is a card
TORN = 0.6  # between two suits, as when a card on its way down shows the one beneath
PEEPING = 0.9  # of a reading that names the card beneath, and so may be of that
SECOND_LOOK = 45 * MS  # a little later, since some cameras give each frame twice
TRIES = 7  # readings of a card in plain view before it is called unknown
LET_GO = 90 * MS  # and how long the hand must have left it by then
GONE = 150 * MS  # how long the table must be bare
SURELY_GONE = 1200 * MS  # if its place is not the colour of the table, as under a dark glove


@dataclass(frozen=True)
class Event:
    t: int
    event: str  # flip, card (names the last flip, which was unread), clear or bump
    card: str | None = None
    confidence: float = 0
    bearing: float | None = None


class Pile:
    def __init__(self, reader: Reader) -> None:
        self.events: list[Event] = []
        self.top: Top | None = None
        self.before: Sight | None = None  # the scene when it was last at rest
        self.touched_at = -NEVER  # when a hand last came down on it, and left it there
        self._unsettled = True  # the scene has yet to be seen at rest
        self._reader = reader
        self._trail = Trail()
        self._candidate: Candidate | None = None
        self._last: Sight | None = None
        self._bare_since: int | None = None
        self._face_down = False  # a back lies on the top card

    @property
    def undecided_since(self) -> int:
        path = self._trail.path
        shown = self._trail.shown_at(path[-1][1]) if path else None
        since = (shown, self._bare_since, self._trail.hidden_at)
        return min((t for t in since if t is not None), default=NEVER)

    @property
    def is_busy(self) -> bool:
        trail = self._trail
        return bool(self.events or trail.path or trail.broken or abs(trail.fit.shift) > 6)

    @property
    def holding(self) -> Sight | None:
        """The last look, if it showed a known card in its place with a hand about it."""
        known = self.top and self.top.reading.card and not self.is_busy and not self._face_down
        calm = known and not self._trail.fit.moved and self._trail.arrived_at == -NEVER
        return self._last if calm and self._last and self._last.hand.any() else None

    def wants_a_look(self, at_rest: bool) -> bool:
        """Even though nothing has stirred since the last."""
        return self.undecided_since != NEVER or (self._unsettled and at_rest)

    def look(self, t: int, sight: Sight, at_rest: bool) -> None:
        """`at_rest` says that nothing in the window has stirred for a few frames."""
        top, last, self._last, self._unsettled = self.top, self._last, sight, True
        if top and last and not self._candidate and self._trail.is_gliding(t, sight, last, top):
            return
        if last and last.was_searched and 0 < t - (self._bare_since or t) < GONE:
            return  # every other frame is enough to see that the table stays bare
        fit = self._trail.find(sight, top) if top else Fit(visible=0, agreement=0)
        outline = self._newcomer(sight, fit)
        if top:
            self._trail.weigh(t, sight, top, fit, outline)
            if not outline and self._is_gone(t, sight, top, fit):
                return
        self._bare_since = None
        if outline:
            self._trail.follow(t, sight, outline)
        if (
            top
            and fit.agreement > SAME
            and fit.visible > 0.3
            and not (outline and self._trail.covered)
        ):
            self._top_is_there(t, sight, last, top, fit, at_rest)
        elif outline:
            self._consider(t, sight, last, outline)
        elif not top and at_rest:
            self.give_up()
            self._unsettled = False
            if not sight.tops:
                self.before = sight

    def give_up(self) -> None:
        """A card that lay in plain view is a flip, even if it was never read."""
        candidate, self._candidate = self._candidate, None
        if candidate and (candidate.plain_tries > 2 or candidate.reading.card):
            self._decide(candidate.since, candidate.sight, candidate.outline, candidate.reading)
        self._trail.path, self._trail.hidden_at = [], None

    def finish(self) -> None:
        self.give_up()
        if self._bare_since is not None:
            self.events.append(Event(self._bare_since, "clear"))

    def _newcomer(self, sight: Sight, fit: Fit) -> Outline | None:
        """A card that is not where one lay before, and is not the top card followed there."""
        top, before, found = self.top, self.before, []
        if fit.whole and fit.visible > 0.3:  # the survey sees to cards that lie elsewhere
            return None
        for outline in sight.tops:
            mask = sight.window.mask(outline.points)
            on_top = top.share(mask & top.carried_along(top.mask, self._trail.fit)) if top else 0
            if top and not 0.45 < outline.size / top.outline.size < 1.6:
                continue
            if fit.agreement > SAME and fit.visible > 0.3 and on_top > 0.55:
                continue
            comparable = before and before.window == sight.window and on_top < 0.3
            if before and comparable and sight.agreement(before, mask & sight.clear) > SAME:
                continue
            found.append(outline)
        return max(found, key=lambda outline: outline.size * outline.sureness, default=None)

    def _top_is_there(
        self, t: int, sight: Sight, last: Sight | None, top: Top, fit: Fit, at_rest: bool
    ) -> None:
        """Its picture is, that is: a twin or a look-alike may have landed squarely on it."""
        trail, outline = self._trail, top.outline_at(fit)
        if trail.covered and not self._face_down:
            self._consider(t, sight, last, outline)
            return
        self._candidate = None
        if fit.whole or at_rest:
            trail.path = []
        self._unsettled = not at_rest
        if at_rest and fit.visible > 0.9:
            hidden_before = top.share(top.mask & sight.clear & ~top.sight.clear) > 0.05
            if abs(fit.shift) > 1.5 and not trail.handled:  # a pile does not move by itself
                self.events.append(Event(t, "bump"))
            if trail.touched_at is not None and not trail.arrived(t):
                self.touched_at = trail.touched_at
            if trail.broken or not fit.whole or (hidden_before and not top.reading.card):
                trail.covered = False
                self._decide(t, sight, outline, self._read(sight, outline, 0))
            else:
                self._rest(top.reading, sight, outline)

    def _is_gone(self, t: int, sight: Sight, top: Top, fit: Fit) -> bool:
        place = top.carried_along(top.known, self._trail.fit) & sight.clear
        followed_out = self._trail.fit.moved and fit.visible < 0.1
        in_view = top.known & sight.clear if followed_out else place
        bare = top.share(in_view) > 0.5 * top.share(top.known)
        if not bare or top.share((in_view | place) & sight.cards) > 0.1:
            return False
        if fit.agreement > 0.5 and not followed_out:
            return False
        self.give_up()
        if self._bare_since is None:
            self._bare_since = t
        if t - self._bare_since >= (GONE if is_table(sight, in_view, top) else SURELY_GONE):
            self._search_or_clear(sight, top, self._bare_since)
        return True

    def _search_or_clear(self, sight: Sight, top: Top, since: int) -> None:
        """A pile that has left the window may only have been pushed, or the camera bumped."""
        self._bare_since = None
        for rough in Look(sight.picture, Window.whole(sight.picture)).tops[:3]:
            found = closer(sight.picture, rough)
            if found and found[0].hand.sum() < 50 and same_picture(*found, top):
                if not self._trail.handled:
                    self.events.append(Event(since, "bump"))
                self._rest(top.reading, *found)
                return
        self.events.append(Event(since, "clear"))
        self.top, self._trail, self._face_down = None, Trail(), False
        wide = top.outline.window(BARE_CARDS).inside(sight.picture)
        self.before = Sight(sight.picture, wide.snapped())

    def _consider(self, t: int, sight: Sight, last: Sight | None, outline: Outline) -> None:
        mask = sight.window.mask(outline.points)
        area = max(1, count(mask))
        touched = count(mask & sight.hand) / area
        visible = count(mask & sight.clear) / area
        if self._candidate and self._candidate.is_lost(sight):
            read = self._candidate.reading
            beneath = self.top and read.agrees(self.top.reading)
            if read.confidence < (PEEPING if beneath else TORN):  # it had not come to rest
                self._candidate.reading = Reading()
            self.give_up()
            self._trail.follow(t, sight, outline)
            return
        if not last or not sight.is_still(last, mask):
            return
        if visible < 0.45:
            return
        candidate = self._candidate = self._candidate or Candidate(t, sight, outline)
        # Looking harder at a back would only find the face that lies beneath it.
        a_back = candidate.reading.card == BACK and candidate.reading.confidence > 0.95
        if touched < 0.05 or not candidate.is_as_hidden(t, visible):
            candidate.tried(
                t, visible, self._read(sight, outline, 0 if a_back else candidate.tries)
            )
        reading = candidate.latest
        earlier, outline = candidate.reading, reading.outline or outline
        if reading.card:
            if not reading.agrees(earlier):
                candidate.read_at = t
            elif earlier.confidence > reading.confidence:
                reading = earlier
            candidate.sight, candidate.outline, candidate.reading = sight, outline, reading
            if reading.confidence > CERTAIN or t - candidate.read_at >= SECOND_LOOK:
                self._decide(t, sight, outline, reading)
        elif self._is_card_sized(outline) and (
            touched < 0.05 or self._trail.covered or reading.confidence > 0.4
        ):
            if not earlier.card:
                candidate.sight, candidate.outline = sight, outline
            candidate.plain_tries += 1
            if touched >= 0.05:
                candidate.touched_at = t
            if candidate.plain_tries >= TRIES and t - candidate.touched_at >= LET_GO:
                self.give_up()

    def _is_card_sized(self, outline: Outline) -> bool:
        return outline.sureness > 0.75 and (
            not self.top or outline.size > 0.75 * self.top.outline.size
        )

    def _read(self, sight: Sight, outline: Outline, attempt: int) -> Reading:
        """Each attempt looks in another way."""
        found: tuple[Look, Outline] | None = (sight, outline)
        if attempt % 2 or outline.size < sight.window.side / 4:
            found = closer(sight.picture, outline, attempt // 2, self.before)
        return self._reader.read(*found, thorough=attempt > 0) if found else Reading()

    def _decide(self, t: int, sight: Sight, outline: Outline, reading: Reading) -> None:
        top, trail, candidate, self._candidate = self.top, self._trail, self._candidate, None
        if reading.card == BACK:
            self._trail, self._face_down, self._unsettled = Trail(), True, False
            return
        exact = top and top.reading.outline and reading.outline
        beneath = top and exact and trail.broken and top.shows_beside(sight, outline)
        sudden = candidate and trail.is_sudden(candidate.since)
        twin = (trail.covered or beneath or sudden) and not self._face_down
        if top and not twin and self._is_alike(sight, outline, reading, top):
            if reading.card and not top.reading.card:
                self.events.append(Event(t, "card", reading.card, reading.confidence))
            self._rest(top.reading if top.reading.card else reading, sight, outline)
            return
        shown = trail.shown_at(outline)
        flipped = Event(t, "flip", reading.card, reading.confidence, trail.bearing())
        self.events.append(flipped if shown is None else replace(flipped, t=shown))
        self._rest(reading, sight, outline)

    def _is_alike(self, sight: Sight, outline: Outline, reading: Reading, top: Top) -> bool:
        if reading.card and top.reading.card:
            return reading.agrees(top.reading)
        trail = self._trail
        pushed = trail.fit.moved and trail.arrived_at == -NEVER  # squaring up shifts what shows
        found = top.find(sight, trail.fit, search=True).agreement > (0.7 if pushed else SAME)
        return found or same_picture(sight, outline, top)

    def found_aside(self, t: int, sight: Sight, outline: Outline) -> None:
        """A card has been left outside the window."""
        reading = Reading()
        for attempt in range(3):
            again = self._read(sight, outline, attempt)
            reading = max(reading, again, key=lambda each: (bool(each.card), each.confidence))
            if reading.card:
                break
        outline = reading.outline or outline
        is_top = self.top and self.top.outline.distance(outline) < 0.5  # a closer look may stray
        if (reading.card or reading.confidence > LIKELY) and reading.card != BACK and not is_top:
            self.events.append(Event(t, "flip", reading.card, reading.confidence))
            self._rest(reading, sight, outline)

    def _rest(self, reading: Reading, look: Look, outline: Outline) -> None:
        window, wanted = look.window, outline.window(WINDOW_CARDS)
        astray = np.hypot(window.x - wanted.x, window.y - wanted.y) > 0.3 * outline.size
        if astray or not isinstance(look, Sight) or not 0.85 < window.side / wanted.side < 1.15:
            look = Sight(look.picture, wanted.snapped())
        self.top, self.before, self._last = Top(reading, outline, look), look, look
        self._trail, self._candidate, self._face_down = Trail(), None, False
        self._unsettled = bool(look.hand.any())


def is_table(sight: Sight, place: Picture, top: Top) -> bool:
    table = ~top.pile & top.sight.clear & sight.clear
    here, around = (cv2.mean(sight.pixels, where.view(np.uint8))[:3] for where in (place, table))
    return bool(np.abs(np.log(np.add(here, 10) / np.add(around, 10))).max() < 0.2)


def same_picture(look: Look, outline: Outline, top: Top) -> bool:
    overlay = overlaid(Cutout.of(look, outline), top.cutout)
    return overlay is not None and overlay.likeness > 0.85 and overlay.worst < 1.2
