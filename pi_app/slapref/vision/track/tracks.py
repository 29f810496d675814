"""Follows each card that moves, from frame to frame, and keeps its readings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean

from slapref.core.clock import MS, NEVER
from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.detect.finder import LiveDetection, Outline
from slapref.vision.read.reading import Reading
from slapref.vision.track.evidence import Approach
from slapref.vision.track.place import GUESS

# Distances are in cards.
FRAME = 33 * MS  # speeds are in cards for each such time, whatever the camera's rate
FASTEST = 0.8
JITTER = 0.3  # of the finder's outlines, as a hand passes
OVER = 0.65  # from its resting place, at which a card is over that
KEPT = 40  # samples, after the first few


@dataclass(frozen=True)
class Sample:
    """One card in one frame."""

    t: int
    outline: Outline
    mask: Picture  # of its detection
    visible: float
    new: float
    arm: complex
    from_top: float  # its distance from the old top card
    with_top: float  # how much of that shows beside it, unmoved
    unchanged: bool  # its print is as when the pile was last at rest


@dataclass(eq=False)
class Track:
    number: int
    samples: list[Sample]
    detection: LiveDetection  # of the last sample
    readings: list[Reading] = field(default_factory=list)  # that name a card
    still: bool = False  # its print did not move between its last two samples
    slow_since: int = NEVER
    read_at: int = -NEVER
    read_at_rest: bool = False  # or nearly so
    views: list[tuple[LiveDetection, Sample]] = field(default_factory=list)  # as it landed
    tried_at: int = -NEVER
    tried_visible: float = 0
    tries: int = 0  # in a row that named no card
    plain_tries: int = 0  # of those, with the card still and in plain view
    reported: bool = False  # before it was read at rest, since a call could not wait

    @property
    def last(self) -> Sample:
        return self.samples[-1]

    @property
    def velocity(self) -> complex:
        if len(self.samples) < 2:
            return 0
        before, last = self.samples[-2:]
        step = (last.outline.at - before.outline.at) / last.outline.size
        return step * FRAME / max(FRAME, last.t - before.t)

    @property
    def reading(self) -> Reading:
        """The card by a vote of the readings, in which later and surer ones count for more."""
        votes: dict[str | None, float] = defaultdict(float)
        for place, each in enumerate(self.readings):
            votes[each.card] += 1.3**place * each.confidence**3
        card = max(votes, key=votes.__getitem__, default=None)
        same = [each for each in self.readings if each.card == card]
        if not same:
            return Reading()
        return replace(same[-1], confidence=max(each.confidence for each in same))

    @property
    def agreeing(self) -> int:
        reading = self.reading
        return sum(map(reading.is_like, self.readings))

    @property
    def is_newcomer(self) -> bool:
        return max(each.new for each in self.samples) > 0.5

    @property
    def arm(self) -> complex:
        """The way to the shoulder of whoever brought it."""
        brought = self.samples[:8]
        return sum(each.arm * each.new for each in brought) / sum((s.new for s in brought), 0.3)

    def over_since(self) -> int:
        """Return when it came over the place where it is."""
        here = self.last.outline
        away = (b.t for a, b in pairwise(self.samples) if here.distance(a.outline) > OVER)
        return max(away, default=self.samples[0].t)

    def misfit(self, sample: Sample, home: complex) -> float | None:
        """Return how far a sample is from where this card should be, or None if it is another."""
        last, outline = self.last, sample.outline
        frames = (sample.t - last.t) / FRAME
        step = (outline.at - last.outline.at) / outline.size
        outward = (abs(outline.at - home) - abs(last.outline.at - home)) / outline.size
        if outward > JITTER and sample.new > 0.5 and self.is_newcomer and len(self.samples) > 1:
            return None  # a card does not fly back
        if is_opposite(sample.arm, self.arm) and sample.new > 0.5:
            return None  # nor does it change hands
        if sample.unchanged and abs(step) > OVER:
            return None  # it is still in the air, and that is the old top card
        if last.outline.sureness <= GUESS and sample.new > 0.5 and not self.is_newcomer:
            return None
        moving = self.slow_since == NEVER
        if abs(step) > JITTER + (FASTEST if moving else 0.06) * min(frames, 2):
            return None
        gap = min(abs(step - self.velocity * min(frames, 3) * share) for share in (0.3, 0.8))
        other_hand = -(sample.arm * self.arm.conjugate()).real * sample.new
        return gap + 0.1 * min(frames, 4) + 0.4 * other_hand

    def add(self, sample: Sample, detection: LiveDetection, still: bool) -> None:
        self.samples.append(sample)
        del self.samples[10:-KEPT]
        self.detection, self.still = detection, still
        if abs(self.velocity) < 0.3 and not self.readings:
            self.views = [*self.views[-4:], (detection, sample)]
        slow = still or abs(self.velocity) < 0.1
        self.slow_since = min(self.slow_since, sample.t) if slow else NEVER

    def note(self, reading: Reading) -> None:
        sample = self.last
        self.tried_at, self.tried_visible = sample.t, sample.visible
        self.tries = 0 if reading.card else self.tries + 1
        self.plain_tries += not reading.card and self.still and sample.visible > 0.85
        if reading.card:
            self.readings, self.read_at = [*self.readings[-7:], reading], sample.t
            self.read_at_rest = abs(self.velocity) < 0.15

    def split(self, number: int) -> "Track":
        """Give what has been seen since the last reading to another card."""
        later = [each for each in self.samples if each.t > self.read_at]
        self.samples = self.samples[: -len(later)] or self.samples[:1]
        return Track(number, later, self.detection, still=self.still, slow_since=later[-1].t)

    def continues(self, earlier: "Track") -> bool:
        """Whether a track that was lost is of this card."""
        ours, theirs = self.reading, earlier.reading
        if not theirs.card:
            one_hand = (self.arm * earlier.arm.conjugate()).real > 0.2
            return one_hand and abs(self.samples[0].t - earlier.last.t) < 4 * FRAME
        named = ours.card == theirs.card or (ours.is_like(theirs) and theirs.confidence < 0.97)
        return bool(ours.card) and named and not is_opposite(self.arm, earlier.arm)

    def join(self, earlier: "Track") -> None:
        self.number = earlier.number if earlier.reported and not self.reported else self.number
        self.samples = sorted(earlier.samples + self.samples, key=lambda each: each.t)

    def is_another(self, reading: Reading, racing: bool) -> bool:
        """Whether a reading is of a card that has taken this one's place."""
        known = self.reading
        if {known.card, reading.card} & {None, BACK} or known.card == reading.card:
            return False
        if not self.read_at_rest and self.last.t - self.read_at < 4 * FRAME:
            return False  # it was misread in the air
        if racing and not known.is_like(reading):
            return reading.confidence > 0.96
        return min(known.confidence, reading.confidence) > 0.99

    def approach(self, home: complex, rested: bool, recognised: bool) -> Approach:
        samples, here = self.samples, self.last.outline
        furthest = max(samples, key=lambda each: here.distance(each.outline)).outline
        return Approach(
            new=fmean(each.new for each in samples[-2:]),
            new_over=max((s.new for s in samples if 0.1 < s.from_top < OVER), default=0),
            new_far=max((s.new for s in samples if s.from_top >= OVER), default=0),
            new_mean=fmean(each.new for each in samples),
            flight=here.distance(furthest),
            inward=(abs(furthest.at - home) - abs(here.at - home)) / here.size,
            with_top=max(each.with_top for each in samples),
            frames=len(samples) / 10,
            speed=abs(self.velocity),
            visible=self.last.visible,
            rested=rested,
            recognised=recognised,
        )

    def came_from(self) -> complex:
        """Return the way to whoever brought it, by the end of its flight and by their arm."""
        here = self.last.outline
        ways = [(each.outline.at - here.at) / here.size for each in self.samples]
        flight = next((way for way in reversed(ways) if abs(way) > 0.4), max(ways, key=abs))
        near = [each for each, way in zip(self.samples, ways, strict=True) if abs(way) < 0.8][:8]
        arm = sum(each.arm * each.new for each in near) / sum((each.new for each in near), 0.1)
        return (2 * arm + flight / max(0.5, abs(flight))) / 3


def is_opposite(one: complex, other: complex) -> bool:
    return (one * other.conjugate()).real < -0.2


def paired(tracks: Sequence[Track], samples: Sequence[Sample], home: complex) -> dict[int, Track]:
    """Return the track of each sample that has one, by its place in `samples`."""
    # Where two cards meet, what shows is the one that is still coming.
    coming = [each for each in tracks[1:] if each.is_newcomer and each.slow_since == NEVER][-1:]
    fits = [
        (misfit + sample.unchanged - 0.2 * (track in coming), place, track)
        for place, sample in enumerate(samples)
        for track in tracks
        if (misfit := track.misfit(sample, home)) is not None
    ]
    pairs: dict[int, Track] = {}
    for _, place, track in sorted(fits, key=lambda fit: fit[0]):
        if place not in pairs and track not in pairs.values():
            pairs[place] = track
    return pairs
