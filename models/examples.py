"""Replays labelled evidence through the decoder, and labels each question that it is asked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from numpy.random import Generator

from slapref.core.clock import MS, SECOND
from slapref.core.observations import Due
from slapref.vision.read.reading import are_alike
from slapref.vision.track.decoder import Chance, Decoder, PileEvent
from slapref.vision.track.evidence import Sighting
from slapref.vision.track.features import Features
from variations import Variation
from watched import Watched

# Seconds from its landing within which a flip is stamped, if it is read and if it is not.
EARLY, LATE, UNREAD = 1.6, 2.2, 0.45
STALE = 0.3  # seconds for which the game's news is out of date
TICK = 100 * MS
PENALTIES, PICK_UPS = ("lift", "slide-under", "penalty"), ("pick-up", "bad-scoop")
INFORMED = 0.9  # of the replays, in which the game says what it expects
# Shares of the flips: after which the game expects the wrong thing, that are turned down at
# first, and that are turned down for good.
MISINFORMED, OVERLOOKED, LOST = 0.02, 0.04, 0.02

Example = tuple[Features, bool]


@dataclass(frozen=True)
class Label:
    flip: int  # its number
    first: bool  # this is how it should be noticed, and not some later glimpse


def labels_of(clip: Watched) -> dict[Sighting, Label]:
    """Return the sightings that show a flip's card while it is the top one."""
    reported = {
        e: now / SECOND for now, some in clip.evidence for e in some if isinstance(e, Sighting)
    }
    flips, labels = [each for each in clip.truth if each.kind == "flip"], dict[Sighting, Label]()
    for number, true in enumerate(flips):
        covered = flips[number + 1].t if number + 1 < len(flips) else float("inf")
        taken = {each.track for each, label in labels.items() if label.first and each.card}
        near = [
            each
            for each, now in reported.items()
            if now > true.t - 0.15 and -EARLY < each.t / SECOND - true.t < LATE
            if each.t / SECOND < covered and (each.track not in taken or each not in labels)
        ]
        named = [e for e in near if are_alike(str(e.card).upper(), str(true.card).upper())]
        unread = [
            each
            for each in near
            if abs(each.t / SECOND - true.t) < UNREAD and each.approach.new_mean > 0.2
        ]
        if first := named[0] if named else min(unread, key=lambda e: e.off_centre, default=None):
            sooner = [e for e in unread if not e.card and reported[e] < reported[first]]
            with_it = [e for e in sooner if e.pose.distance(first.pose) < 0.5]
            early = [e for e in near if e.track == first.track and (not e.card or e in named)]
            labels |= {e: Label(number, False) for e in named if e.t / SECOND < covered - UNREAD}
            labels |= dict.fromkeys([first, *early, *with_it], Label(number, True))
    return labels


def dues_of(rng: Generator, clip: Watched) -> Iterator[tuple[float, Due]]:
    """Yield when a referee would begin to expect something. Now and then it is mistaken."""
    flips = [each.t for each in clip.truth if each.kind == "flip"]
    for t, until in zip(flips, [*flips[1:], float("inf")], strict=True):
        deeds = [each for each in clip.doings if t < each[0] < until]
        dues = [(start, Due.PENALTY) for start, _, what in deeds if what.startswith(PENALTIES)]
        dues += [(start, Due.PICK_UP) for start, _, what in deeds if what in PICK_UPS]
        if rng.random() < MISINFORMED:
            dues = [(until, Due.PENALTY if rng.random() < 0.7 else Due.PICK_UP)]
        for start, due in dues[:1]:
            yield min(t + rng.uniform(0.4, 1), start + STALE), due
        yield from dues[1:]


def has_met(events: list[PileEvent], due: Due | None) -> bool:
    return any(e.event == "flip" or (e.event, due) == ("clear", Due.PICK_UP) for e in events)


class Replay(Decoder):
    """A decoder that keeps each question with its right answer."""

    def __init__(self, rng: Generator, clip: Watched, chance: Chance | None) -> None:
        """With no `chance`, the truth makes each decision."""
        super().__init__(self._asked)
        self.labels, self.examples = dict[Sighting, Label](), list[Example]()
        self._guess, self._counted = chance, set[int]()
        # Some are turned down, so that there is something to learn in hindsight, and to get over.
        self._luck = rng.random(len(clip.truth))

    def _asked(self, features: Features, seen: Sighting) -> float:
        label = self.labels.get(seen)
        noticeable = label and (label.first or not features["top_name"])
        is_flip = bool(label and noticeable and label.flip not in self._counted)
        self.examples.append((features, is_flip))
        if label and self._luck[label.flip] < LOST + OVERLOOKED * ("later" not in features):
            return 0
        return self._guess(features, seen) if self._guess else float(is_flip)

    def _flip(self, seen: Sighting, chance: float) -> None:
        if label := self.labels.get(seen):
            self._counted.add(label.flip)
        super()._flip(seen, chance)


def examples(
    rng: Generator, clip: Watched, labels: dict[Sighting, Label], chance: Chance | None
) -> list[Example]:
    """Replay a clip once, varied."""
    vary, replay, racing = Variation(rng, clip), Replay(rng, clip, chance), clip.priors.take_backs
    informed = not racing and rng.random() < INFORMED
    twins = clip.priors.twins or bool(vary.kinds) or not (informed or racing)
    priors, ticked_at = replace(clip.priors, twins=twins), 0
    dues: list[tuple[float, Due | None]] = list(dues_of(rng, clip)) if informed else []
    for now, evidence in clip.evidence:
        if not evidence and now - ticked_at < TICK:
            continue
        ticked_at, shown = now, [vary.of(each) for each in evidence]
        for each, other in zip(evidence, shown, strict=True):
            if isinstance(each, Sighting) and isinstance(other, Sighting) and each in labels:
                replay.labels[other] = labels[each]
        while dues and dues[0][0] <= now / SECOND:
            priors = replace(priors, due=dues.pop(0)[1])
        if has_met(replay.decide(round(now * vary.pace), shown, priors), priors.due):
            dues.insert(0, (now / SECOND + STALE / 2, None))
    return replay.examples
