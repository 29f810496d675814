"""Tries the deal ahead of Play, to find the house rules that a table can play and what stops it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from slapref.core.errors import BadInputError
from slapref.core.observations import BACK, Pad
from slapref.host import dealing
from slapref.protocol.preferences import Player, Preferences
from slapref.protocol.set_up_views import Obstacle, RulesView
from slapref.referee.pad_map import pad_map
from slapref.rules.game import Game
from slapref.rules.patterns import ANY, EXTRAS, RANKS, names_of
from slapref.rules.settings import SWITCH_LABELS, Settings, with_house_rules, with_own
from slapref.vision.decks import catalog


def name_of(rule: str) -> str:
    return rule.partition("=")[0].strip().casefold()


def can_deal(chosen: Preferences, rules: Iterable[str], deck: str | None) -> bool:
    """Whether these rules can be dealt, to the nearest number of players that the game takes."""
    seats = range(dealing.nearest_size(dealing.game_of(chosen), len(chosen.players)))
    players = tuple(Player(name=str(seat), pad=Pad(seat)) for seat in seats)
    try:
        dealing.dealt(chosen.model_copy(update={"players": players, "rules": (*rules,)}), 0, deck)
    except BadInputError:
        return False
    return True


def usable_deck(chosen: Preferences) -> str | None:
    with suppress(BadInputError):
        deck = dealing.deck_of(chosen)
        return deck if can_deal(chosen, (), deck) else None
    return None


def with_playable_rules(chosen: Preferences) -> Preferences:
    """Leave out the house rules that do not suit the game, its deck or so many players."""
    foreign = {pattern.option for pattern in EXTRAS} - {*dealing.game_of(chosen).settings}
    rules = [rule for rule in chosen.rules if name_of(rule) not in foreign]
    deck = usable_deck(chosen) if "slap_on" in map(name_of, rules) else None
    if not can_deal(chosen, rules, deck):
        wanted, rules = rules, []
        for rule in wanted:
            if can_deal(chosen, [*rules, rule], deck):
                rules.append(rule)
    return chosen.model_copy(update={"rules": tuple(rules)})


def obstacle(chosen: Preferences) -> Obstacle | None:
    game, count = dealing.game_of(chosen), len(chosen.players)
    if count not in game.players:
        sizes = f"{game.players[0]} to {game.players[-1]}"
        seated = f"{count} {'is' if count == 1 else 'are'} seated"
        return Obstacle(step="seats", text=f"{game.title} is for {sizes} players, and {seated}.")
    try:
        deal = dealing.dealt(chosen, 0, dealing.deck_of(chosen))
    except BadInputError as error:
        return Obstacle(step="deck", text=str(error))
    try:
        pad_map(deal, [player.pad for player in chosen.players])
    except BadInputError as error:
        return Obstacle(step="seats", text=str(error))
    return None


def suited_decks(game: Game, taught: list[str]) -> list[str]:
    """The decks whose cards are the game's."""
    suited = []
    for deck in taught:
        with suppress(BadInputError):
            if not game.deck.taught:  # or else all are listed, so that a damaged one can be deleted
                dealing.cards_in(deck, game, Settings())
            suited.append(deck)
    return [*suited, catalog.PRINTED if game.deck.taught else "standard"]


def pattern_cards(chosen: Preferences) -> dict[str, str]:
    """What an own pattern may call a card, with the kind that pictures each."""
    game, deck = dealing.game_of(chosen), usable_deck(chosen)
    if not deck or "slap_on" not in game.settings:
        return {}
    settings = with_house_rules(Settings(), chosen.rules)
    kinds = [*RANKS, "JOKER"] if game.deck.size(settings) > 52 else [*RANKS]
    if deck not in catalog.LETTERINGS:
        kinds = sorted(catalog.kinds_and_counts(deck)[0] - {BACK})
    cards: dict[str, str] = {}
    for kind in (kind for kind in kinds if dealing.is_dealt(kind, settings)):
        for name in sorted(names_of(game.deck.role(game.deck.spelling(kind), settings))):
            with suppress(BadInputError):  # a pattern cannot spell every name
                if with_own((), name) == (name,) and "/" not in name:
                    cards.setdefault(name, kind)
    return cards


def rules_view(wanted: Preferences, chosen: Preferences) -> RulesView:
    """What the rules step offers, given the rules that are `wanted` and those that hold."""
    game = dealing.game_of(chosen)
    offered = [rule for rule in SWITCH_LABELS if name_of(rule) in game.settings]
    offered = [rule for rule in offered if can_deal(chosen, [rule], None)]
    switches = [rule for rule in SWITCH_LABELS if rule in (*offered, *chosen.rules)]
    left_out = [label_of(rule) for rule in wanted.rules if rule not in chosen.rules]
    return RulesView(switches=switches, cards=pattern_cards(chosen), left_out=left_out)


def label_of(rule: str) -> str:
    value = rule.partition("=")[2]
    own = f"Slap {value.replace('/', ' on ').replace('_', ' ')}"
    return own if name_of(rule) == "slap_on" else SWITCH_LABELS.get(rule, name_of(rule))


def with_cards_renamed(rules: Iterable[str], renamed: Mapping[str, str]) -> list[str]:
    """Make own patterns follow the cards that a mended deck has renamed."""
    names = {old.replace(" ", "_"): new.replace(" ", "_") for old, new in renamed.items()}
    names.pop(ANY, None)

    def followed(rule: str) -> str:
        pattern = "/".join(names.get(name, name) for name in rule.partition("=")[2].split("/"))
        with suppress(BadInputError):
            return f"slap_on={with_own((), pattern)[0]}"
        return rule

    return [followed(rule) if name_of(rule) == "slap_on" else rule for rule in rules]
