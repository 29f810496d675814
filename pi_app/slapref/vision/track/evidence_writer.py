"""Writes down the evidence of one pile, until the decoder takes it."""

from dataclasses import replace

from slapref.vision.read.reading import Reading
from slapref.vision.track.evidence import Bare, Change, Evidence, Sighting
from slapref.vision.track.place import Place
from slapref.vision.track.top import Top, pose_of
from slapref.vision.track.tracks import Track

UNMOVED = 0.15  # cards


class EvidenceWriter:
    def __init__(self, place: Place) -> None:
        self.top_seen_at = 0
        self._place, self._written = place, list[Evidence]()
        self.restart()

    def take(self) -> list[Evidence]:
        written, self._written = self._written, []
        return written

    def restart(self) -> None:
        """Forget the peaks, since the pile is at rest."""
        self._most_bared = self._most_hand = self._hand = 0.0
        self.relit = False  # the camera's settings have changed since

    def note_hand(self, share: float) -> None:
        """Take how much of the window is hand."""
        self._hand = 4 * share
        self._most_hand = max(self._most_hand, self._hand)

    def note_bared(self, share: float) -> None:
        self._most_bared = max(self._most_bared, share)

    def bare(self, since: int, now: int, hands: bool) -> None:
        self._written.append(Bare(since, now, hands))

    def sighting(
        self, track: Track, reading: Reading, top: Top | None, rested: bool, recognised: bool
    ) -> None:
        sample, place = track.last, self._place
        exact = reading if rested else Reading()
        outline = exact.outline or sample.outline
        change = top.change(track.detection, outline) if top else Change()
        unmoved = bool(top) and max(each.from_top for each in track.samples) < UNMOVED
        sighting = Sighting(
            t=track.over_since(),
            track=track.number,
            card=reading.card,
            confidence=reading.confidence,
            pose=pose_of(outline, exact),
            sureness=sample.outline.sureness,
            scale=outline.size / (place.size or outline.size),
            off_centre=place.off_centre(sample.outline),
            last=top.pose if top else None,
            approach=track.approach(place.home, rested, recognised),
            change=replace(
                change, bared=self._most_bared, hand=self._most_hand, hand_now=self._hand
            ),
            came_from=track.came_from(),
            start=track.samples[0].outline.at,
            unseen_for=max(0, min(track.slow_since, sample.t) - self.top_seen_at),
            relit=self.relit and unmoved,
        )
        self._written.append(sighting)
