"""Varies the tracker's examples, so that its weights do not lean on the simulator's habits."""

import zlib
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from slapref.core.observations import BACK
from slapref.core.pictures import Picture
from slapref.vision.track.evidence import Bare, Evidence, Sighting
from watched import Watched

TWINNED, FAINT, UNREADABLE = 0.45, 0.25, 0.1  # shares of the replays
# Shares: of the plain flips that are made to look like none, and of all features that are swapped.
UNSEEN, SWAPPED = 0.2, 0.02
# The features that rest on the finder, and on the look of hands and cards.
LOOKS = (
    "new", "new_over", "new_far", "new_mean", "flight", "inward", "outward", "with_top",
    "flew_onto_top", "brought", "frames", "passing", "hidden", "off_centre", "unlike_a_card",
    "small", "large", "gained", "gained_more", "lost", "overlap", "top_beside", "top_missing",
    "pile_beside", "pile_shifted", "like_print", "no_hand", "hand", "hand_now", "doubtful", "close",
    "unmoved", "from_its_place", "soon",
)  # fmt: skip
LIKENESS = (
    "like_print", "same_print", "unmoved", "close", "unturned", "new", "top_beside", "top_missing",
    "gained", "gained_more", "overlap", "unlike_a_card",
)  # fmt: skip


class Variation:
    """Makes evidence as it might be at another table."""

    def __init__(self, rng: Generator, clip: Watched) -> None:
        self._rng, racing = rng, clip.priors.take_backs
        self.pace = 1 if racing else rng.uniform(0.8, 1.7)
        # Twins are too rare to learn from, unless the cards are renamed as fewer kinds.
        kinds = rng.choice([0, 0, 24] if racing else [3, 6, 12])
        self.kinds = int(kinds) if rng.random() < TWINNED else 0
        self._faint, self._unreadable = rng.random() < FAINT, rng.random() < UNREADABLE

    def of(self, each: Evidence) -> Evidence:
        t = round(each.t * self.pace)
        if isinstance(each, Bare):
            return replace(each, t=t, now=round(each.now * self.pace))
        each = replace(each, t=t, card=self._renamed(each.card))
        return self._fainter(each) if self._faint and each.card else each

    def _renamed(self, card: str | None) -> str | None:
        if card is None or card == BACK:
            return card
        number = zlib.crc32(card[:-1].encode())
        if self._unreadable and number % 7 == 0:
            return None
        return f"{number % self.kinds}-kind" if self.kinds else card

    def _fainter(self, seen: Sighting) -> Sighting:
        """Real fingers hide a card as it comes, and the finder is less sure that it is new."""
        way, (new, flight, top) = seen.approach, self._rng.random(3).tolist()
        new = 1 - (1 - new) / 2 if self.kinds else new  # a twin that shows no sign is a nudge
        news = {name: getattr(way, name) * new for name in vars(way) if name.startswith("new")}
        flown = {name: getattr(way, name) * flight for name in ("flight", "inward")}
        way = replace(way, **news, **flown, with_top=way.with_top * min(1, 2 * top))
        return replace(seen, approach=way, came_from=seen.came_from * max(new, flight))


def blurred(rng: Generator, x: Picture, y: Picture, names: list[str]) -> Picture:
    """Give examples some of each other's looks, so that no one sign is trusted too far.

    Most goes to flips with a new name, from what was no flip. On a real table the finder often
    misses such a card's coming, and the name must then be enough.
    """
    column = dict(zip(names, x.T, strict=True))
    plain = y & (column["new_name"] > 0) & (column["unrested"] == 0)
    expected = np.maximum.reduce([column[name] for name in ("penalty", "take_backs", "gone")])
    unseen = plain & (rng.random(len(y)) < UNSEEN * (1 + 2 * column["later"]) / (1 + 5 * expected))
    others = rng.choice(np.flatnonzero(~y & (column["unrested"] == 0)), len(y))
    donors = np.where(unseen, others, rng.permutation(len(y)))
    shares = np.where(unseen, rng.uniform(0.2, 1.3, len(y)), SWAPPED)
    swapped = (rng.random(x.shape) < shares[:, None]) & np.isin(names, LOOKS)
    # Most twins here are renamed cards, but one that is true can land looking just like the last.
    alike = y & (column["top_name"] > 0) & (column["flew_onto_top"] > 0.5)
    alike &= rng.random(len(y)) < 0.3
    unmoved = np.flatnonzero(~y & (column["top_name"] > 0) & (column["close"] > 0.5))
    donors = np.where(alike, rng.choice(unmoved, len(y)), donors)
    swapped = np.where(alike[:, None], np.isin(names, LIKENESS), swapped)
    return np.where(swapped, x[donors], x)


def with_oddities(
    rng: Generator, x: Picture, y: Picture, names: list[str]
) -> tuple[Picture, Picture]:
    """Add copies of flips, changed into what real tables show and the simulator seldom does."""
    column = dict(zip(names, x.T, strict=True))
    rested = y & (column["unrested"] == 0)
    unexpected = np.maximum.reduce([column[n] for n in ("penalty", "pick_up", "take_backs")]) == 0
    plain = rested & unexpected & (column["new_name"] > 0) & (column["no_pile"] == 0)
    stayed = plain & (column["later"] > 0) & (column["gone"] == 0)

    def copies(of: Picture, share: float, **ranges: tuple[float, float]) -> Picture:
        rows = x[of & (rng.random(len(y)) < share)]
        for name, (low, high) in ranges.items():
            rows[:, names.index(name)] = rng.uniform(low, high, len(rows))
        return rows

    # A die comes as an unread card does, but the finder is unsure of it.
    unread = rested & (column["unread"] > 0)
    toys = copies(unread, 0.4, unlike_a_card=(0.5, 1))
    # Nor is an unread card a flip if it only flew over, or nothing shows that it came.
    passers = copies(
        unread, 0.3, unrested=(1, 1), passing=(0.6, 1), inward=(0, 0.6), frames=(0.2, 0.8)
    )
    signs = ("new", "new_over", "new_far", "new_mean", "flight", "inward", "with_top", "brought")
    unmoved = copies(
        unread, 0.2, **dict.fromkeys((*signs, "flew_onto_top", "top_beside", "hand"), (0, 0.2)),
        like_print=(0.5, 1), unmoved=(0.5, 1), close=(0.8, 1), from_its_place=(0.7, 1),
    )  # fmt: skip
    # A card that was read in the fingers is seen to come again as they let go.
    let_go = copies(
        plain & (column["later"] == 0), 0.02, new_name=(0, 0), top_name=(1, 1), flight=(0, 0.3),
        flew_onto_top=(0, 0), inward=(0, 0.3), at_once=(0.25, 0.7), soon=(0.75, 0.95),
        close=(0.5, 1), unmoved=(0, 0.6), unturned=(0, 1), from_its_place=(0.6, 1),
    )  # fmt: skip
    # A card that stays is a flip, however wide of the pile it fell.
    wide = copies(
        stayed, 0.3, far_off=(0, 1), off_centre=(1, 1), gained=(1, 1), gained_more=(1, 1),
        overlap=(0, 0), new_over=(0, 0), flew_onto_top=(0, 0), inward=(0, 0.5), flight=(0.2, 1),
        top_beside=(1, 1), pile_beside=(1, 1), close=(0, 0), unlike_a_card=(0, 0.8),
    )  # fmt: skip
    no_flips = np.vstack([toys, passers, unmoved, let_go])
    labels = [y, np.zeros(len(no_flips), bool), np.ones(len(wide), bool)]
    return np.vstack([x, no_flips, wide]), np.concatenate(labels)
