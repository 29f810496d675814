"""Tells Slam's stock cards from its plays, by what the camera sees of the piles and layouts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from slapref.core import observations as seen
from slapref.core.calls import Topic
from slapref.core.clock import MS, NEVER, SECOND, MatchTime
from slapref.core.observations import NO_CARD, Flip, Layout, Observation, Seat
from slapref.rules.game import Landings
from slapref.rules.patterns import RANKS
from slapref.rules.slam.cards import chooser
from slapref.rules.slam.table import ABOUT_THE_RACE, SlamState, SlamTable, beside, ranks_of

PLACES = 5
MAY_BE_HELD = 5  # with pick_up=on
LULL = 1500 * MS  # without a card, after which a slap says "stuck", and is no slam
TOGETHER = 600 * MS  # within which players who count for themselves turn their cards
ON_ITS_WAY = SECOND
PATIENT = 3 * SECOND
LAST_CARD = 500 * MS  # after a slam, by when the card that emptied a layout has been seen
NEARLY_OUT = 3  # cards in a layout, which the camera may have missed or charged to another

Meant = Iterator[Observation]


class Layouts:
    def __init__(self) -> None:
        self.changed_at = 0
        self._now: dict[Seat, Layout] = {}
        self._holders: dict[str | None, set[Seat]] = defaultdict(set)

    @property
    def in_view(self) -> bool:
        return bool(self._now)

    def see(self, layout: Layout) -> None:
        self._now[layout.player], self.changed_at = layout, layout.t
        for card in filter(None, layout.faces):
            self._holders[card].add(layout.player)

    def start_afresh(self) -> None:
        self._holders.clear()
        for layout in self._now.values():
            self.see(layout)

    def holder_of(self, card: str | None) -> Seat | None:
        holders = self._holders.get(card, ())
        return min(holders) if len(holders) == 1 else None

    def are_known(self, table: SlamTable) -> bool:
        """Whether every face-up card lies in plain view, and has been read."""
        layouts = [self._now.get(seat) for seat in table.seats]
        plain = all(each and each.still and each.faces and all(each.faces) for each in layouts)
        return plain and not any(self._may_be_held(table, seat) for seat in table.seats)

    def playable(self, table: SlamTable) -> list[tuple[Seat, str]]:
        return [
            (player, card)
            for player, layout in self._now.items()
            for card in filter(None, layout.faces)
            if any(table.fits(card, pile) for pile in table.seats)
        ]

    def may_uncover(self, table: SlamTable) -> bool:
        """Whether someone could still uncover a card, by turning, stacking or filling a space."""
        return any(
            len({ranks_of(card) for card in layout.faces}) < min(PLACES, table.layouts[player])
            for player, layout in self._now.items()
        )

    def bare(self, table: SlamTable) -> list[Seat]:
        return [
            player
            for player, layout in self._now.items()
            if layout.still and not (layout.faces or layout.backs)
            if not self._may_be_held(table, player)
        ]

    @staticmethod
    def _may_be_held(table: SlamTable, player: Seat) -> bool:
        return table.deal.settings.pick_up and table.layouts[player] <= MAY_BE_HELD


class SlamLandings(Landings[SlamState]):
    def __init__(self, state: SlamState) -> None:
        super().__init__(state)
        self._layouts = Layouts()
        self._held: list[Flip] = []
        self._covered: set[int] = set()  # the piles that the camera sees a card on
        self._untaken: set[int] = set()  # and those of them that are the last round's
        self._shaky: set[int] = set()  # the piles whose top card is in doubt
        self._played_at: dict[int, int] = {}
        self._round_at, self._reminded = -NEVER, False
        self._out_at = NEVER  # when someone was last put out
        self._only_counted = False  # and nobody said so or saw it
        self._withdrawn_at = self._asked_at = -NEVER

    def follow(self, state: SlamState, judged: Observation) -> None:
        was, self.state = self.state.table, state
        race = state.table.race
        if isinstance(judged, seen.Out) or (race and race.t != (was.race and was.race.t)):
            self._out_at, self._only_counted = judged.t, not isinstance(judged, seen.Correction)
        elif isinstance(judged, seen.Resume):
            self._out_at = judged.t
        if isinstance(judged, seen.Dismiss):
            self._withdrawn_at, self._asked_at = -NEVER, judged.t
        if state.table.round != was.round:
            self._untaken = set(self._covered) if state.table.round > was.round else set()
            self._round_at = judged.t
            self._stir(judged.t)
        elif isinstance(judged, seen.Stuck | seen.Resume):
            self._untaken.clear()
            self._stir(judged.t)

    def opening(self, top: str | None) -> list[Observation]:
        return [seen.Stuck(MatchTime(0))]

    def meaning(self, observation: Observation) -> Meant:
        t = observation.t
        if self._held and (t - self._held[0].t > TOGETHER or not self._may_wait(observation)):
            yield from self._release()
        if self._is_not_out(observation):
            self._withdrawn_at, self._out_at = t, NEVER
            yield seen.NotOut(t)
        match observation:
            case Flip():
                sure = observation.sure and observation.rival is None
                yield from self._landed(replace(observation, sure=sure))
            case seen.Layout():
                self._layouts.see(observation)
            case seen.Clear():
                yield from self._cleared(observation)
            case seen.TakeBack():
                yield from self._taken_back(observation)
            case seen.Wait() if self._held:
                pass
            case seen.Wait():
                yield from self._unprompted(t)
                yield observation
            case seen.Top(pile=pile) if pile in self._untaken:
                pass
            case _:
                yield observation

    def is_idle(self, t: MatchTime) -> bool:
        table = self.state.table
        may_be_out = not table.laying_out and self._layouts.bare(table)
        racing = table.race or table.question == Topic.WHO_OUT or may_be_out
        slow_to_slam = self._withdrawn_at > self.busy_at
        return not (racing or slow_to_slam) and t - self.busy_at >= LULL

    def all_ready(self, t: MatchTime) -> Meant:
        """Count to three or, but only once since it may be misread, name a card that fits."""
        table = self.state.table
        playable = self._layouts.are_known(table) and self._layouts.playable(table)
        if playable and not self._reminded:
            self._reminded = True
            yield seen.MustPlay(t, *playable[0])
        else:
            yield seen.Stuck(t)

    def _is_not_out(self, observation: Observation) -> bool:
        """Whether the players go on as if the one who is counted out still had cards."""
        table, race = self.state.table, self.state.table.race
        if not race or race.gone_out is None or table.paused:
            return False
        tied = race.tied[0] >= 0
        if self.state.queue or tied or table.is_slammed or table.question in ABOUT_THE_RACE:
            return False
        overdue = observation.t - self._out_at >= LULL
        if isinstance(observation, Flip):
            return overdue or not any(table.layouts)
        believed = not self._only_counted or race.gone_out in self._layouts.bare(table)
        unhurried = table.deal.settings.choose
        waited = isinstance(observation, seen.Wait | seen.Slap)
        return overdue and waited and not (believed or unhurried)

    def _may_be_a_race(self, t: MatchTime) -> bool:
        """Whether slams that no card followed suggest that a last card was missed."""
        table = self.state.table
        slams = [slap for slap in table.early if slap.t > self._asked_at]
        if not slams or t - slams[0].t < LAST_CARD or table.question == Topic.WHO_OUT:
            return False
        if table.due:  # no card has come since the count, so they are only saying "stuck"
            return False
        slammers = {slap.player for slap in slams if not slap.echo}
        return len(slammers) > 1 or min(table.layouts) <= NEARLY_OUT

    def _stir(self, t: int) -> None:
        self.busy_at, self._reminded = t, False

    def _may_wait(self, observation: Observation) -> bool:
        if isinstance(observation, Flip):
            return all(flip.pile != observation.pile for flip in self._held)
        return isinstance(observation, seen.Wait | seen.Layout)

    def _landed(self, flip: Flip) -> Meant:
        table = self.state.table
        self._covered.add(flip.pile)
        if flip.pile in self._untaken:  # cards show while a pile is gathered up
            if flip.t - self._round_at < ON_ITS_WAY and flip.card and flip.sure and not flip.unseen:
                yield seen.Play(flip.t, flip.player, flip.pile, flip.card)
            return
        if table.laying_out:
            self._layouts.start_afresh()
        from_a_layout = self._layouts.holder_of(flip.card) is not None and not table.laying_out
        after_a_lull = flip.t - self.busy_at >= LULL and not table.race
        own = flip.player in (None, flip.pile) and flip.pile in table.turnable()
        lull, fits = flip.t - self.busy_at, table.fits(flip.card, flip.pile)
        from_the_stock = self._layouts.in_view and (not fits or lull >= PATIENT)
        self._stir(flip.t)
        next_round = table.race and table.question in ABOUT_THE_RACE
        if next_round or (flip.pile in table.due and not from_a_layout):
            yield self._turned([flip])
        elif (
            after_a_lull
            and own
            and from_the_stock
            and not from_a_layout
            and len(table.turnable()) == 1
        ):
            yield self._turned([flip])  # the last stock, turned with no count
        elif (after_a_lull or self._held) and own and not from_a_layout:
            self._held.append(flip)
            if len(self._held) == len(table.turnable()):
                yield from self._release()
        else:
            yield from self._release()
            yield from self._played(flip)

    def _release(self) -> Meant:
        """Let the held cards go: as stock cards, if all were turned together with no count."""
        table, held, self._held = self.state.table, self._held, []
        all_turned = len(held) == len(table.turnable())
        may_be_plays = not self._layouts.in_view and all(table.fits(f.card, f.pile) for f in held)
        if all_turned and len(held) > 1:
            yield seen.Doubt(held[0].t) if may_be_plays else self._turned(held)
            if not may_be_plays:
                return
        for flip in held:
            yield from self._played(replace(flip, sure=flip.sure and not all_turned))

    def _turned(self, flips: list[Flip]) -> seen.Spit:
        cards = {flip.pile: flip.card for flip in flips}
        return seen.Spit(flips[0].t, tuple(cards.get(n, NO_CARD) for n in self.state.table.seats))

    def _played(self, flip: Flip) -> Meant:
        table, holder = self.state.table, self._layouts.holder_of(flip.card)
        pile = table.piles[flip.pile]
        if pile.strays and flip.card and flip.card in [laid.card for laid in pile.cards[-1:]]:
            yield seen.TakeBack(flip.t, flip.pile)  # the last card that fitted shows again
            return
        if not flip.card:  # it may have been two cards, or none
            yield seen.Doubt(flip.t)
            if not pile.cards:
                return
        player = flip.player if holder is None else holder
        if player is not None and not table.layouts[player]:
            player = None
            yield seen.Doubt(flip.t)  # either the count or the side is wrong
        if buried := any(stray.sure for stray in pile.strays):
            yield seen.Doubt(flip.t)  # an illegal card was not seen to go
        sure = flip.sure and not (buried or flip.pile in self._shaky or self._may_follow(flip))
        self._shaky.discard(flip.pile)
        if self._was_beneath(flip):
            yield from self._bared(flip, holder)
            return
        self._played_at[flip.pile] = flip.t
        yield seen.Play(flip.t, player, flip.pile, flip.card, sure)

    def _may_follow(self, flip: Flip) -> bool:
        """Whether cards that landed unseen could have led to this one."""
        table = self.state.table
        fitting = beside(table.piles[flip.pile].ranks, table.deal.settings)
        for _ in range(min(flip.unseen, len(RANKS))):
            fitting = beside(fitting, table.deal.settings)
            if fitting & ranks_of(flip.card):
                return True
        return False

    def _was_beneath(self, flip: Flip) -> bool:
        """Whether a card that nobody brought was under the top card, which has gone."""
        table = self.state.table
        pile = table.piles[flip.pile]
        brought = flip.player is not None or flip.t - self._played_at.get(flip.pile, 0) < TOGETHER
        if brought or pile.strays or len(pile.cards) < 2 or table.fits(flip.card, flip.pile):
            return False
        under, top = pile.cards[-2:]
        fits = ranks_of(flip.card) & beside(under.ranks, table.deal.settings)
        return bool(fits or not under.card) and not top.turned

    def _bared(self, flip: Flip, holder: Seat | None) -> Meant:
        table = self.state.table
        under, top = table.piles[flip.pile].cards[-2:]
        rivals = [seat for seat in table.seats if seat != top.player]
        yield seen.TakeBack(flip.t, flip.pile)
        if flip.card and not under.card:
            yield seen.Top(flip.t, flip.pile, flip.card)
            return
        yield seen.Doubt(flip.t)
        guess = rivals[0] if len(rivals) == 1 and not top.guessed else None
        yield seen.Play(flip.t, guess if holder is None else holder, flip.pile, flip.card, False)

    def _taken_back(self, taken: seen.TakeBack) -> Meant:
        self._stir(taken.t)
        if taken.pile not in self._untaken:
            if not self.state.table.piles[taken.pile].strays:  # more likely misread than taken back
                self._shaky.add(taken.pile)
                yield seen.Doubt(taken.t)
            yield taken

    def _cleared(self, clear: seen.Clear) -> Meant:
        table, pile = self.state.table, self.state.table.piles[clear.pile]
        self._covered.discard(clear.pile)
        if clear.pile in self._untaken:
            self._untaken.remove(clear.pile)
        elif chooser(table) is not None and (pile.cards or not pile.strays):
            yield clear
        elif not pile.cards:
            for _ in pile.strays:
                yield seen.TakeBack(clear.t, clear.pile)
        elif all(len(each.cards) <= 1 for each in table.piles) and not table.race:
            yield seen.TakeBack(clear.t, clear.pile)  # a false start
        else:
            if not table.race:  # in case the question goes unanswered
                yield seen.Doubt(clear.t)
            yield clear

    def _unprompted(self, t: MatchTime) -> Meant:
        table, layouts = self.state.table, self._layouts
        if table.paused or table.over or table.race or table.laying_out:
            return
        if table.early and (bare := layouts.bare(table)):
            yield seen.Out(t, bare[0])
            return
        if self._may_be_a_race(t):
            self._asked_at = t
            yield seen.MaybeOut(t)
        idle = t - max(self.busy_at, layouts.changed_at)
        unsettled = table.due or table.question or any(pile.strays for pile in table.piles)
        if idle < LULL / 2 or unsettled or not layouts.are_known(table):
            return
        if layouts.playable(table):
            if idle >= PATIENT and not self._reminded:
                yield from self.all_ready(t)
        elif idle >= PATIENT or not layouts.may_uncover(table):
            yield from self.all_ready(t)
