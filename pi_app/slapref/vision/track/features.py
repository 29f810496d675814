"""Describes a sighting, and what went before and after it, as numbers from about 0 to 1."""

import math
from collections.abc import Iterable, Sequence

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import BACK, Due
from slapref.vision.track.evidence import Bare, Evidence, Sighting
from slapref.vision.track.history import NO_HAND, PileHistory

Features = dict[str, float]


def nearness(gap: float | None, scale: float) -> float:
    return 0 if gap is None else math.exp(-abs(gap) / scale)


def ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))


def most(values: Iterable[float]) -> float:
    return max(values, default=0)


def of_approach(seen: Sighting) -> Features:
    way = seen.approach
    over, still = ramp(way.new_over, 0.3, 0.7), ramp(way.with_top, 0.2, 0.6)
    return {
        "new": way.new,
        "new_over": way.new_over,
        "new_far": way.new_far,
        "new_mean": way.new_mean,
        "flight": ramp(way.flight, 0.05, 1.2),
        "inward": ramp(way.inward, 0, 1),
        "outward": ramp(-way.inward, 0, 1),
        "with_top": way.with_top,
        "flew_onto_top": over * still * ramp(way.inward, 0.3, 1),
        "brought": min(1, abs(seen.came_from)),
        "frames": ramp(way.frames, 0, 0.6),
        "passing": ramp(way.speed, 0.03, 0.4),
        "hidden": 1 - way.visible,
        "unrested": not way.rested,
        "recognised": way.recognised,
    }


def of_place(seen: Sighting) -> Features:
    change = seen.change
    return {
        "on_table": not seen.last,
        "off_centre": ramp(seen.off_centre, 0.2, 1.2),
        "far_off": ramp(seen.off_centre, 1.1, 2),
        "unlike_a_card": ramp(1 - seen.sureness, 0.03, 0.4),
        "small": ramp(1 - seen.scale, 0.05, 0.4),
        "large": ramp(seen.scale, 1.05, 1.4),
        "gained": min(1, change.gained),
        "gained_more": ramp(change.gained - change.lost, 0, 0.2),
        "lost": ramp(change.lost, 0.02, 0.5),
        "overlap": min(1, change.overlap),
        "top_beside": ramp(change.top_beside, 0.005, 0.08),
        # A card that is covered shows beside the new one; a card that is moved does not.
        "top_missing": ramp(1 - change.overlap, 0.1, 0.4) * nearness(change.top_beside, 0.02),
        "pile_beside": ramp(change.pile_beside, 0, 0.3),
        "pile_shifted": ramp(change.pile_shifted, 0.01, 0.15),
        "like_print": ramp(change.same_print, 0.1, 0.7),
        "same_print": ramp(change.same_print, 0.7, 0.95),
        "bared": change.bared,
        "no_hand": change.hand < NO_HAND,
        "hand": min(1, change.hand),
        "hand_now": min(1, change.hand_now),
    }


def of_name(seen: Sighting, history: PileHistory) -> Features:
    top, old, pose = history.top, history.namesake(seen), seen.pose
    same_face = top and top.name and seen.card and top.name[:-1] == seen.card[:-1]
    rival = old or top
    moved = pose.distance(rival.pose) if rival else None
    began = abs(seen.start - rival.pose.centre) / pose.size if rival else None
    return {
        "unread": not seen.card,
        "new_name": bool(seen.card and not old),
        "top_name": bool(old and old is top),
        "older_name": bool(old and old is not top),
        "next_name": bool(old and old in history.cards[-2:-1]),
        "other_suit": bool(old and old.name != seen.card),
        "other_colour": bool(same_face and not old) * ramp(seen.change.same_print, 0.5, 0.9),
        "no_twin": bool(old and not history.priors.twins),
        "doubtful": ramp(1 - seen.confidence, 0.01, 0.1) * bool(seen.card),
        "unmoved": nearness(moved, 0.07),
        "close": nearness(moved, 0.3),
        "unturned": nearness(pose.turn(old.pose) if old else None, 0.08),
        "from_its_place": nearness(began, 0.5),
        "same_track": bool(history.followed(seen)),
        "no_pile": not top,
        "one_card": len(history.cards) == 1,
        "top_unread": bool(top and not top.name),
        "top_unrested": bool(top and not top.rested),
        "top_aside": ramp(top.pose.distance(top.home), 0.3, 1) if top else 0,
    }


def of_game(seen: Sighting, history: PileHistory) -> Features:
    due, waited = history.priors.due, seen.t - history.due_at
    if due == Due.PICK_UP and not history.cards:  # the game has yet to hear that it went
        due = None
    return {
        "take_backs": history.priors.take_backs,
        "penalty": due == Due.PENALTY,
        "pick_up": due == Due.PICK_UP,
        "just_due": nearness(max(0, waited), 700 * MS) * bool(due),
        "long_due": ramp(waited, SECOND, 3 * SECOND) * bool(due),
        "at_once": nearness(seen.t - history.changed_at, 200 * MS),
        "soon": nearness(seen.t - history.changed_at, SECOND),
    }


def of_others(seen: Sighting, history: PileHistory, others: Sequence[Evidence]) -> Features:
    """Describe what else has been seen, and was no flip: a penalty, say, or the pile's return."""
    top = history.top
    cards = [each for each in others if isinstance(each, Sighting) and each.track != seen.track]
    tops = [each for each in cards if top and each.card and each.card == top.name]
    strays = [each for each in cards if each not in tops]
    named = [each for each in strays if each.card not in (None, BACK)]
    went = [each.t for each in others if isinstance(each, Bare) or each.change.bared > 0.7]
    came = [each.t for each in strays if each.approach.new_mean > 0.3 or each.card]
    away = [each.pose.distance(top.home) for each in tops] if top else []
    returned = bool(away) and away[-1] < 0.6
    last_top = tops[-1].t if returned else -NEVER
    return {
        "went": bool(went),
        "face_down": any(each.card == BACK for each in strays),
        "stray": most(each.approach.new_mean for each in named),
        "stray_unread": most(each.approach.new_mean for each in strays if not each.card),
        "stray_of_its_name": any(each.card == seen.card for each in named),
        "on_a_stray": most(nearness(seen.pose.distance(each.pose), 0.5) for each in strays[-2:]),
        "top_seen": ramp(len(tops), 0, 2),
        "top_carried": ramp(most(away), 0.3, 1),
        "top_flown": ramp(most(each.approach.flight for each in tops), 0.2, 1),
        "top_back": bool(went) and last_top >= went[-1],
        "top_after_stray": bool(came) and last_top > came[-1],
        "top_just_seen": nearness(seen.t - last_top, SECOND),
        "just_seen": most(nearness(seen.t - each.t, 400 * MS) for each in cards),
        "gone": bool(history.gone),
    }


def features_of(seen: Sighting, history: PileHistory, next_at: int) -> Features:
    """Describe a sighting. If the same frame gave another after it, that came at `next_at`."""
    return (
        {"overtaken": nearness(next_at - seen.t, 150 * MS), "covered": next_at != NEVER}
        | of_approach(seen)
        | of_place(seen)
        | of_name(seen, history)
        | of_game(seen, history)
        | of_others(seen, history, history.since)
    )


def in_hindsight(seen: Sighting, then: Features, history: PileHistory, covered: bool) -> Features:
    """Add to a card's features what has followed it. It may have been `covered` by a flip."""
    after = [each for each in history.since if each.t > seen.t]
    later = {f"later_{name}": value for name, value in of_others(seen, history, after).items()}
    return then | later | {"later": 1, "later_covered": covered}
