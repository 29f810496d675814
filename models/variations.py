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
        return self._fainter(each) if self._faint else each

    def _renamed(self, card: str | None) -> str | None:
        if card is None or card == BACK:
            return card
        number = zlib.crc32(card[:-1].encode())
        if self._unreadable and number % 7 == 0:
            return None
        return f"{number % self.kinds}-kind" if self.kinds else card

    def _fainter(self, seen: Sighting) -> Sighting:
        """Real fingers hide a card as it comes, and the finder is less sure that it is new."""
        way, (new, flight) = seen.approach, self._rng.random(2).tolist()
        news = {name: getattr(way, name) * new for name in vars(way) if name.startswith("new")}
        flown = {name: getattr(way, name) * flight for name in ("flight", "inward", "with_top")}
        way = replace(way, **news, **flown)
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
    x = np.where(swapped, x[donors], x)
    # A card that stays is a flip, however wide of the pile it fell.
    wide = unseen & (column["later"] > 0) & (rng.random(len(y)) < 0.3)
    x[wide, names.index("far_off")] = rng.uniform(0, 1.5, wide.sum()).clip(max=1)
    return x


def with_toys(rng: Generator, x: Picture, y: Picture, names: list[str]) -> tuple[Picture, Picture]:
    """Add things that come as unread cards do, but of which the finder is unsure."""
    unread = x[y & (x[:, names.index("unread")] > 0) & (x[:, names.index("unrested")] == 0)]
    toys = unread[rng.random(len(unread)) < 0.4]
    toys[:, names.index("unlike_a_card")] = rng.uniform(0.5, 1, len(toys))
    return np.vstack([x, toys]), np.pad(y, (0, len(toys)))
