"""Follows a pile through detections, and gives evidence when a card rests or the pile goes."""

from dataclasses import dataclass

import cv2
import numpy as np

from slapref.core.clock import MS, NEVER
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import Detection, Outline, Window, closer
from slapref.vision.detect.views import count
from slapref.vision.read.matching import Cutout, overlaid
from slapref.vision.read.reading import Reader, Reading
from slapref.vision.track.arrival import alike
from slapref.vision.track.evidence import Bare, Bump, Change, Evidence, Sighting
from slapref.vision.track.top import SAME, Fit, Top, pose_of
from slapref.vision.track.trail import Trail

RETRY = 150 * MS

WINDOW_CARDS = 2.7
BARE_CARDS = 4.2  # wider, since the next pile may start elsewhere
BESIDE = 0.7  # cards from the top card
IN_VIEW = 0.45  # the share of a card that must show for it to be read
CERTAIN = 0.99  # a reading less sure than this needs a second
LIKELY = 0.75  # an unsure reading that at least shows that there is a card
TORN = 0.6  # between two suits, as when a card on its way down shows the one beneath
PEEPING = 0.9  # of a reading that names the card beneath, and so may be of that
SECOND_READING = 45 * MS  # a little later, since some cameras give each frame twice
TRIES = 7  # readings of a card in plain view before it is called unknown
LET_GO = 90 * MS  # and how long the hand must have left it by then
HIDDEN = 200 * MS  # the longest that a call waits for what is under a hand
LONGEST_WAIT = 2000 * MS  # and for what is in view, which may be only print on the table
GONE = 150 * MS  # how long the table must be bare
SURELY_GONE = 1200 * MS  # if its place is not the colour of the table, as under a dark glove


@dataclass
class Candidate:
    """A card that has landed, and what the readings of it have said so far."""

    since: int
    detection: Detection
    outline: Outline
    reading: Reading = Reading()  # noqa: RUF009 (it is frozen)
    read_at: int = 0
    tries: int = 0
    plain_tries: int = 0  # when it was surely a card
    latest: Reading = Reading()  # noqa: RUF009
    touched_at: int = -NEVER
    tried_at: int = 0
    visible: float = 0  # the share of it that showed then

    def tried(self, t: int, visible: float, reading: Reading) -> None:
        self.tries, self.tried_at, self.visible, self.latest = self.tries + 1, t, visible, reading

    def is_as_hidden(self, t: int, visible: float) -> bool:
        """Whether no more of the card shows than when a slow, thorough reading just failed."""
        failed = self.tries > 1 and not self.latest.card and not self.reading.card
        return failed and t - self.tried_at < RETRY and visible < self.visible + 0.02

    def is_lost(self, detection: Detection) -> bool:
        """Whether the card has been moved or covered."""
        if detection.window != self.detection.window:
            return True
        where = (
            detection.window.mask(self.outline.points) & self.detection.clear & self.detection.cards
        )
        return detection.agreement(self.detection, where & detection.clear) < 0.65


class Pile:
    def __init__(self, reader: Reader) -> None:
        self.evidence: list[Evidence] = []
        self.top: Top | None = None
        self.before: Detection | None = None  # the scene when it was last at rest
        self.touched_at = -NEVER  # when a hand last came down on it, and left it there
        self._unsettled = True  # the scene has yet to be seen at rest
        self._reader = reader
        self._trail = Trail()
        self._candidate: Candidate | None = None
        self._last: Detection | None = None
        self._bare_since: int | None = None
        self._table: Detection | None = None  # the scene before the pile was begun
        self._gone: Outline | None = None  # where the pile last lay
        self._face_down = False  # a back lies on the top card

    def undecided_since(self, t: int) -> int:
        """Return when a card came that may yet be a flip. Nobody slaps for a hidden one."""
        since = self._trail.since
        in_view = t - max(since, self._trail.in_view_at) < HIDDEN
        return since if in_view and t - since < LONGEST_WAIT else NEVER

    @property
    def is_busy(self) -> bool:
        trail = self._trail
        return bool(trail.path or trail.broken or abs(trail.fit.shift) > 6)

    def search_for_hand(self) -> Detection | None:
        """Search the last detection if a known card lay still, and return it if it has a hand."""
        known = self.top and self.top.reading.card and not self.is_busy and not self._face_down
        calm = known and not self._trail.fit.moved and self._trail.arrived_at == -NEVER
        if not calm or not self._last:
            return None
        self._last.searched = True
        return self._last if self._last.hand.any() else None

    def needs_update(self, at_rest: bool) -> bool:
        """Whether to run the finder although the picture has not changed."""
        undecided = self._trail.since != NEVER or self._bare_since is not None
        return undecided or (self._unsettled and at_rest)

    def update(self, t: int, detection: Detection, at_rest: bool) -> None:
        """Take in a frame. `at_rest` says that nothing in the window has moved for a few frames."""
        top, last, self._last, self._unsettled = self.top, self._last, detection, True
        if top and last and not self._candidate and self._trail.is_gliding(t, detection, last, top):
            return
        if last and last.searched and 0 < t - (self._bare_since or t) < GONE:
            return  # every other frame is enough to see that the table stays bare
        detection.searched = True
        fit = self._trail.find(detection, top) if top else Fit(visible=0, agreement=0)
        outline = self._newcomer(detection, fit)
        self._trail.note(detection, top)
        if top:
            self._trail.weigh(t, detection, top, fit, outline)
            if not outline and self._is_gone(t, detection, top, fit):
                return
        elif self._gone:
            self.evidence.append(Bare(t, t, could_hide(detection, self._gone)))
        self._bare_since = None
        if outline:
            self._trail.follow(t, detection, outline)
        shows = fit.agreement > SAME and fit.visible > 0.3
        if top and shows and not outline:
            self._top_is_there(t, detection, last, top, fit, at_rest)
        elif outline:
            self._consider(t, detection, last, outline)
        elif not top and at_rest:
            self.give_up()
            self._unsettled = False
            if not detection.tops:
                self.before = detection

    def give_up(self) -> None:
        """Stop reading the candidate. If it lay in plain view it is a flip, read or not."""
        candidate, self._candidate = self._candidate, None
        if candidate and (candidate.plain_tries > 2 or candidate.reading.card):
            self._sighted(
                candidate.since, candidate.detection, candidate.outline, candidate.reading
            )
        self._trail.path, self._trail.hidden_at = [], None

    def finish(self) -> None:
        self.give_up()
        if self._bare_since is not None:
            self.evidence.append(Bare(self._bare_since, self._bare_since, False))

    def _newcomer(self, detection: Detection, fit: Fit) -> Outline | None:
        """Return a card that is neither the top card nor where one lay before."""
        top, before, found = self.top, self.before, []
        uncovered = fit.whole and fit.visible > 0.3
        for outline in detection.tops:
            mask = detection.window.mask(outline.points)
            on_top = top.share(mask & top.carried_along(top.mask, self._trail.fit)) if top else 0
            if top and not 0.45 < outline.size / top.outline.size < 1.6:
                continue
            if top and uncovered and not lies_beside(detection, outline, top):
                continue
            if fit.agreement > SAME and fit.visible > 0.3 and on_top > 0.55:
                continue
            comparable = before and before.window == detection.window and on_top < 0.3
            if before and comparable and detection.agreement(before, mask & detection.clear) > SAME:
                continue
            if not self._is_as_when_bare(detection, mask):
                found.append(outline)
        return max(found, key=lambda outline: outline.size * outline.sureness, default=None)

    def _is_as_when_bare(self, detection: Detection, where: Picture) -> bool:
        """Whether a place looks as it did with no pile. The finder may take print for a card."""
        if not self._table:
            return False
        if self._table.window != detection.window:
            self._table = Detection(self._table.picture, detection.window)
        where = where & detection.clear
        printed_alike = count(where) > 100 and detection.agreement(self._table, where) > SAME
        return printed_alike and same_colour(detection, where, self._table, where)

    def _top_is_there(
        self,
        t: int,
        detection: Detection,
        last: Detection | None,
        top: Top,
        fit: Fit,
        at_rest: bool,
    ) -> None:
        """Handle a frame with the top card's print, which may be a twin lying squarely on it."""
        trail, outline = self._trail, top.outline_at(fit)
        if trail.covered and not self._face_down:
            self._consider(t, detection, last, outline)
            return
        self._candidate = None
        if fit.whole or at_rest:
            trail.path = []
        self._unsettled = not at_rest
        if at_rest and fit.visible > 0.9:
            hidden_before = top.share(top.mask & detection.clear & ~top.detection.clear) > 0.05
            if abs(fit.shift) > 1.5 and not trail.handled:  # a pile does not move by itself
                self.evidence.append(Bump(t))
            if trail.touched_at is not None and not trail.arrived(t):
                self.touched_at = trail.touched_at
            if trail.broken or not fit.whole or (hidden_before and not top.reading.card):
                trail.covered = False
                self._sighted(t, detection, outline, self._read(detection, outline, 0))
            else:
                self._rest(top.reading, detection, outline)

    def _is_gone(self, t: int, detection: Detection, top: Top, fit: Fit) -> bool:
        place = top.carried_along(top.known, self._trail.fit) & detection.clear
        followed_out = self._trail.fit.moved and fit.visible < 0.1
        in_view = top.known & detection.clear if followed_out else place
        bare = top.share(in_view) > 0.5 * top.share(top.known)
        as_before = bare and self._is_as_when_bare(detection, in_view | place)
        if not as_before and (not bare or top.share((in_view | place) & detection.cards) > 0.1):
            return False
        if fit.agreement > 0.5 and not followed_out:
            return False
        self.give_up()
        if self._bare_since is None:
            self._bare_since = t
        around = ~top.pile & top.detection.clear & detection.clear
        is_table = as_before or same_colour(detection, in_view, detection, around)
        if t - self._bare_since >= (GONE if is_table else SURELY_GONE):
            self._search_or_clear(t, detection, top, self._bare_since)
        return True

    def _search_or_clear(self, t: int, detection: Detection, top: Top, since: int) -> None:
        """Report that the pile has gone, unless it was only pushed away or the camera bumped."""
        self._bare_since = None
        for rough in Detection(detection.picture, Window.whole(detection.picture)).tops[:3]:
            found = closer(detection.picture, rough)
            if found and found[0].hand.sum() < 50 and same_picture(*found, top):
                if not self._trail.handled:
                    self.evidence.append(Bump(since))
                self._rest(top.reading, *found, close_up=True)
                return
        self.evidence.append(Bare(since, t, True))
        self.top, self._gone, self._trail, self._face_down = None, top.outline, Trail(), False
        wide = top.outline.window(BARE_CARDS).inside(detection.picture)
        self.before = Detection(detection.picture, wide.snapped())

    def _consider(
        self, t: int, detection: Detection, last: Detection | None, outline: Outline
    ) -> None:
        mask = detection.window.mask(outline.points)
        area = max(1, count(mask))
        touched = count(mask & detection.hand) / area
        visible = count(mask & detection.clear) / area
        if visible >= IN_VIEW:
            self._trail.in_view_at = t
        if self._candidate and self._candidate.is_lost(detection):
            read = self._candidate.reading
            beneath = self.top and read.agrees(self.top.reading)
            if read.confidence < (PEEPING if beneath else TORN):  # it had not come to rest
                self._candidate.reading = Reading()
            self.give_up()
            self._trail.follow(t, detection, outline)
            return
        if not last or not detection.is_still(last, mask) or visible < IN_VIEW:
            return
        candidate = self._candidate = self._candidate or Candidate(t, detection, outline)
        # A thorough reading of a back would only find the face that lies beneath it.
        a_back = candidate.reading.card == BACK and candidate.reading.confidence > 0.95
        if touched < 0.05 or not candidate.is_as_hidden(t, visible):
            candidate.tried(
                t, visible, self._read(detection, outline, 0 if a_back else candidate.tries)
            )
        reading = candidate.latest
        earlier, outline = candidate.reading, reading.outline or outline
        if reading.card:
            if not reading.agrees(earlier):
                candidate.read_at = t
            elif earlier.confidence > reading.confidence:
                reading = earlier
            candidate.detection, candidate.outline, candidate.reading = detection, outline, reading
            if reading.confidence > CERTAIN or t - candidate.read_at >= SECOND_READING:
                self._sighted(t, detection, outline, reading)
        elif self._is_card_sized(outline) and (
            touched < 0.05 or self._trail.covered or reading.confidence > 0.4
        ):
            if not earlier.card:
                candidate.detection, candidate.outline = detection, outline
            candidate.plain_tries += 1
            if touched >= 0.05:
                candidate.touched_at = t
            if candidate.plain_tries >= TRIES and t - candidate.touched_at >= LET_GO:
                self.give_up()

    def _is_card_sized(self, outline: Outline) -> bool:
        return outline.sureness > 0.75 and (
            not self.top or outline.size > 0.75 * self.top.outline.size
        )

    def _read(self, detection: Detection, outline: Outline, attempt: int) -> Reading:
        """Read a card, in another way at each attempt."""
        found: tuple[Detection, Outline] | None = (detection, outline)
        if attempt % 2 or outline.size < detection.window.side / 4:
            found = closer(detection.picture, outline, attempt // 2, self.before)
        return self._reader.read(*found, thorough=attempt > 0) if found else Reading()

    def _sighted(self, t: int, detection: Detection, outline: Outline, reading: Reading) -> None:
        top, trail, candidate, self._candidate = self.top, self._trail, self._candidate, None
        no_face = reading.card == BACK or (not reading.card and reading.confidence <= LIKELY)
        if top and no_face and not trail.broken and top.outline.distance(outline) > BESIDE:
            # It is a stock, or part of an older card that a hand had hidden.
            self._rest(top.reading, detection, top.outline_at(trail.fit))
            return
        if reading.card == BACK:
            self._trail, self._face_down, self._unsettled = Trail(), True, False
            return
        same = bool(top and self._is_alike(detection, outline, reading, top))
        if self._face_down:  # what was seen to come was that back
            trail.covered = False
        shown, motion = (
            trail.shown_at(outline),
            trail.motion(candidate.since if candidate else None),
        )
        if self.before and (not top or (reading.card and not top.reading.card and not same)):
            self._table = self.before
        if top and same and not reading.card:
            reading = top.reading
        self.evidence.append(
            Sighting(
                t if shown is None else shown, reading.card, reading.confidence,
                pose_of(outline, reading), outline.sureness,
                pose_of(top.outline, top.reading) if top else None, same, motion,
                top.change(detection, outline) if top else Change(), trail.bearing(),
            )
        )  # fmt: skip
        self._rest(reading, detection, outline)

    def _is_alike(self, detection: Detection, outline: Outline, reading: Reading, top: Top) -> bool:
        if reading.card and top.reading.card:  # a change of focus may change a suit
            untouched = alike(reading, top.reading) and not self._trail.handled
            return reading.agrees(top.reading) or untouched
        trail = self._trail
        pushed = trail.fit.moved and trail.arrived_at == -NEVER  # squaring up shifts what shows
        found = top.find(detection, trail.fit, search=True).agreement > (0.7 if pushed else SAME)
        return found or same_picture(detection, outline, top)

    def found_aside(self, t: int, detection: Detection, outline: Outline) -> None:
        """Read a card that was left outside the window, and report it."""
        reading = Reading()
        for attempt in range(3):
            again = self._read(detection, outline, attempt)
            reading = max(reading, again, key=lambda each: (bool(each.card), each.confidence))
            if reading.card:
                break
        outline = reading.outline or outline
        is_top = self.top and self.top.outline.distance(outline) < 0.5  # a close-up may stray
        if (reading.card or reading.confidence > LIKELY) and reading.card != BACK and not is_top:
            self._sighted(t, detection, outline, reading)

    def _rest(
        self, reading: Reading, detection: Detection, outline: Outline, close_up: bool = False
    ) -> None:
        window, wanted = detection.window, outline.window(WINDOW_CARDS)
        astray = np.hypot(window.x - wanted.x, window.y - wanted.y) > 0.3 * outline.size
        if astray or close_up or not 0.85 < window.side / wanted.side < 1.15:
            detection = Detection(detection.picture, wanted.snapped())
        detection.searched = True
        self.top, self.before, self._last = Top(reading, outline, detection), detection, detection
        self._trail, self._candidate, self._face_down = Trail(), None, False
        self._unsettled = bool(detection.hand.any())


def lies_beside(detection: Detection, card: Outline, top: Top) -> bool:
    """Whether a whole card is next to the top card, and let go: a penalty card would be held."""
    mask = detection.window.mask(card.points)
    whole = card.size > 0.85 * top.outline.size and count(mask & ~detection.clear) < 20
    return whole and top.outline.distance(card) > BESIDE


def could_hide(detection: Detection, pile: Outline) -> bool:
    """Whether there is hand enough near where a pile lay for the pile to be under it."""
    near = detection.window.mask(pile.centre + 3 * (pile.points - pile.centre))
    return count(near & detection.hand) > 0.5 * count(detection.window.mask(pile.points))


def same_colour(one: Detection, here: Picture, other: Detection, there: Picture) -> bool:
    ours, theirs = (
        np.add(cv2.mean(each.pixels, where.view(np.uint8))[:3], 10)
        for each, where in ((one, here), (other, there))
    )
    return bool(np.abs(np.log(ours / theirs)).max() < 0.2)


def same_picture(detection: Detection, outline: Outline, top: Top) -> bool:
    overlay = overlaid(Cutout.of(detection, outline), top.cutout)
    return overlay is not None and overlay.likeness > 0.85 and overlay.worst < 1.2
