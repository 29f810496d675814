"""How to play whatever has been chosen, or is being played."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from slapref.core.errors import BadInputError
from slapref.core.observations import BACK, Pad
from slapref.devices.pads.kinds import USUAL_TIE_MS
from slapref.host import dealing, playable
from slapref.protocol.coaching_views import GuideView
from slapref.protocol.preferences import Player, Preferences
from slapref.rules.decks import STANDARD_KINDS
from slapref.rules.game import Deal
from slapref.rules.guide import Guide
from slapref.vision.decks import catalog


@dataclass(frozen=True)
class HowToPlay:
    deal: Deal
    deck: str
    guide: Guide

    @cached_property
    def view(self) -> GuideView:
        return GuideView(title=self.deal.game.title, deck=self.deck, lessons=[*self.guide.lessons])


def for_deal(deal: Deal, deck: str) -> HowToPlay:
    kinds: list[str] = [*STANDARD_KINDS]
    if deal.game.deck.taught and deal.game.counts_cards:
        kinds = []
        with suppress(BadInputError):  # the words need no pictures
            kinds = sorted(catalog.kinds_and_counts(deck)[0] - {BACK})
    return HowToPlay(deal, deck, deal.game.guide(deal, kinds))


def for_choices(chosen: Preferences) -> HowToPlay:
    """Go by as much of an unfinished set-up as can be dealt, and by the usual for the rest."""
    game = dealing.game_of(chosen)
    count = dealing.nearest_size(game, len(chosen.players))
    players = [Player(name=f"Player {pad + 1}", pad=Pad(pad)) for pad in range(count)]
    chosen = playable.with_playable_rules(chosen.changed({"players": players}))
    usual = catalog.PRINTED if game.deck.taught else "standard"
    with suppress(BadInputError):
        deck = dealing.deck_of(chosen)
        return for_deal(dealing.dealt(chosen, USUAL_TIE_MS, deck), deck)
    return for_deal(dealing.dealt(chosen, USUAL_TIE_MS, None), usual)
