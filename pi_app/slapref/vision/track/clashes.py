"""Orders two cards that reach one centre pile almost together, so that the first hardly shows."""

from slapref.vision.detect.finder import Outline
from slapref.vision.read.reading import Reading
from slapref.vision.track.arrival import FLOWN, OVER, UNMOVED, Arrival, CardSample, gap, visible
from slapref.vision.track.hands import brought_by, came_down, holder
from slapref.vision.track.pile_history import CLASH, GONE, SHOWN, PileHistory


def is_rival(past: PileHistory, sample: CardSample, arrival: Arrival, pile: Outline) -> bool:
    """Whether a like card is another player's: in their hand, and further from the pile."""
    first, last = arrival.samples[0], arrival.last
    if pile.distance(sample.outline) < pile.distance(last.outline) + 0.1:
        return False
    hands = {holder(each, past.mat) for each in (first, sample)}
    return len(hands - {None}) == 2


def unseen(past: PileHistory, arrival: Arrival) -> Arrival | None:
    """Return an unread card that came just before this one, by trying those frames again."""
    pile, until = arrival.last.outline, arrival.rested_at - CLASH
    unread = [
        (t, detection, outline)
        for t, detection in past.detections
        if past.seen_at < t < until
        for outline in past.candidates(detection)[:1]
        if pile.distance(outline) < 1.3 * OVER and visible(detection, outline) > 0.5
    ]
    others = (
        Arrival(sample)
        for frame in unread[:-4:-1]
        for attempt in (2, 4)
        for sample in past.sampler.closer(*frame, attempt)
        if sample.reading.rank and not past.has_same_card(sample.reading)
    )
    read = next((other for other in others if lay_under(past, other, arrival)), None)
    return read or unread_rival(past, arrival) or from_elsewhere(past, arrival)


def unread_rival(past: PileHistory, arrival: Arrival) -> Arrival | None:
    """Return an unread card that another player's hand was seen to bring."""
    seat, top, until = past.seat(arrival), past.lying[-1], arrival.rested_at - SHOWN
    if seat is None or arrival.rested_at - past.seen_at < CLASH + SHOWN:
        return None
    frames = [
        CardSample(t, Reading(), top.outline, detection)
        for t, detection in past.detections
        if max(past.seen_at, top.t + CLASH) < t < until
    ]
    for each in frames:
        rival = holder(each, past.mat)
        if rival in (None, seat):
            continue
        held = [holder(other, past.mat) for other in frames].count(rival) > 2
        earlier = [detection for t, detection in past.detections if top.t < t < each.t][-5:]
        if (held and each.t - top.t > GONE) or brought_by(each, earlier, past.mat) == rival:
            return Arrival(each)
    return None


def from_elsewhere(past: PileHistory, arrival: Arrival) -> Arrival | None:
    """Return an unread card that was seen to come down from another side just before."""
    top, first = past.lying[-1].outline, arrival.samples[0]
    track = [
        CardSample(t, Reading(), outline, detection)
        for t, detection in past.detections
        if past.seen_at < t < first.t
        for outline in past.candidates(detection)[:1]
    ]
    other = came_down([each.outline for each in track], top)
    own = complex(*(first.outline.centre - arrival.last.outline.centre)) / top.size
    if other and abs(own) > FLOWN and (other / own).real < 0:
        return Arrival(track[-1])
    return None


def is_disputed(past: PileHistory, arrival: Arrival) -> bool:
    """Whether the card was read as another rank in the air, and about as often."""
    return any(
        other is not arrival
        and len(other.samples) > max(1, len(arrival.samples) - 3)
        and 0 < arrival.samples[0].t - other.last.t < CLASH
        and other.reading.rank != arrival.reading.rank
        and not past.has_same_card(other.reading)
        and past.seat(other) == past.seat(arrival)
        for other in past.arrivals
    )


def lay_under(past: PileHistory, other: Arrival, arrival: Arrival) -> bool:
    """Whether `other` landed first, and was neither a misreading nor bound for another pile."""
    last, pile = other.last, arrival.last.outline
    lead = arrival.rested_at - other.over_since(pile)
    seats = {past.seat(other), past.seat(arrival)} - {None}
    if lead < CLASH / max(1, len(seats)) or pile.distance(last.outline) > 1.3 * OVER:
        return False
    if (depth := past.depth_of(other)) is not None:
        return depth == 1 and past.is_plain(last)
    if past.has_same_card(last.reading) and not (other.flew_to(pile) and last.visible > 0.7):
        return False
    if lead < 2 * CLASH and past.seat(other) == past.seat(arrival):
        return False
    return len(other.samples) > 1 or gap(pile, last.outline) > 2 * UNMOVED
