"""Two cards that reach one centre pile almost together, so that the first hardly shows."""

from slapref.vision.detect.finder import Outline
from slapref.vision.read.reading import Reading
from slapref.vision.track.arrival import FLOWN, OVER, UNMOVED, Arrival, Glimpse, gap, visible
from slapref.vision.track.reach import brought_by, came_down, holder
from slapref.vision.track.recall import CLASH, GONE, SHOWN, Recall


def is_rival(recall: Recall, glimpse: Glimpse, arrival: Arrival, pile: Outline) -> bool:
    """It looks the same, but is further from the pile, and in another player's hand."""
    first, last = arrival.glimpses[0], arrival.last
    if pile.distance(glimpse.outline) < pile.distance(last.outline) + 0.1:
        return False
    hands = {holder(each, recall.mat) for each in (first, glimpse)}
    return len(hands - {None}) == 2


def unseen(recall: Recall, arrival: Arrival) -> Arrival | None:
    """A card that came just before this one, and was not read. Each frame gets another try."""
    pile, until = arrival.last.outline, arrival.rested_at - CLASH
    strangers = [
        (t, sight, outline)
        for t, sight in recall.sights
        if recall.seen_at < t < until
        for outline in recall.candidates(sight)[:1]
        if pile.distance(outline) < 1.3 * OVER and visible(sight, outline) > 0.5
    ]
    others = (
        Arrival(glimpse)
        for stranger in strangers[:-4:-1]
        for attempt in (2, 4)
        for glimpse in recall.glimpser.closer(*stranger, attempt)
        if glimpse.reading.rank and not recall.has_namesake(glimpse.reading)
    )
    read = next((other for other in others if lay_under(recall, other, arrival)), None)
    return read or unread_rival(recall, arrival) or from_elsewhere(recall, arrival)


def unread_rival(recall: Recall, arrival: Arrival) -> Arrival | None:
    """Another player's card, which was never read, though their hand was seen to bring it."""
    seat, top, until = recall.seat(arrival), recall.lying[-1], arrival.rested_at - SHOWN
    if seat is None or arrival.rested_at - recall.seen_at < CLASH + SHOWN:
        return None
    frames = [
        Glimpse(t, Reading(), top.outline, sight)
        for t, sight in recall.sights
        if max(recall.seen_at, top.t + CLASH) < t < until
    ]
    for each in frames:
        rival = holder(each, recall.mat)
        if rival in (None, seat):
            continue
        held = [holder(other, recall.mat) for other in frames].count(rival) > 2
        earlier = [sight for t, sight in recall.sights if top.t < t < each.t][-5:]
        if (held and each.t - top.t > GONE) or brought_by(each, earlier, recall.mat) == rival:
            return Arrival(each)
    return None


def from_elsewhere(recall: Recall, arrival: Arrival) -> Arrival | None:
    """A card that was never read, but was seen to come down from another side just before."""
    top, first = recall.lying[-1].outline, arrival.glimpses[0]
    track = [
        Glimpse(t, Reading(), outline, sight)
        for t, sight in recall.sights
        if recall.seen_at < t < first.t
        for outline in recall.candidates(sight)[:1]
    ]
    other = came_down([each.outline for each in track], top)
    own = complex(*(first.outline.centre - arrival.last.outline.centre)) / top.size
    if other and abs(own) > FLOWN and (other / own).real < 0:
        return Arrival(track[-1])
    return None


def is_disputed(recall: Recall, arrival: Arrival) -> bool:
    """It was read otherwise in the air, and about as often."""
    return any(
        other is not arrival
        and len(other.glimpses) > max(1, len(arrival.glimpses) - 3)
        and 0 < arrival.glimpses[0].t - other.last.t < CLASH
        and other.reading.rank != arrival.reading.rank
        and not recall.has_namesake(other.reading)
        and recall.seat(other) == recall.seat(arrival)
        for other in recall.arrivals
    )


def lay_under(recall: Recall, other: Arrival, arrival: Arrival) -> bool:
    """If not, it was the same card misread in the air, or one on its way to another pile."""
    last, pile = other.last, arrival.last.outline
    lead = arrival.rested_at - other.over_since(pile)
    seats = {recall.seat(other), recall.seat(arrival)} - {None}
    if lead < CLASH / max(1, len(seats)) or pile.distance(last.outline) > 1.3 * OVER:
        return False
    if (depth := recall.depth_of(other)) is not None:
        return depth == 1 and recall.is_plain(last)
    if recall.has_namesake(last.reading) and not (other.flew_to(pile) and last.visible > 0.7):
        return False
    if lead < 2 * CLASH and recall.seat(other) == recall.seat(arrival):
        return False
    return len(other.glimpses) > 1 or gap(pile, last.outline) > 2 * UNMOVED
