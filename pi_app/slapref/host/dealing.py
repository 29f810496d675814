"""From what was chosen to a deal, and to what the camera must watch for."""

from dataclasses import replace

from slapref.core.clock import MS
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import located
from slapref.core.observations import BACK
from slapref.devices.camera.kinds import NONE
from slapref.protocol.preferences import Preferences
from slapref.rules.deal import even_deal
from slapref.rules.game import Deal, Game
from slapref.rules.games import BUZZER, game_called
from slapref.rules.patterns import ANY, names_of
from slapref.rules.settings import Settings, with_house_rules
from slapref.vision.decks import catalog
from slapref.vision.mat import Mat
from slapref.vision.messages import WatchConfig


def game_of(chosen: Preferences) -> Game:
    """The game that was chosen or, with no camera to see it, the buzzer."""
    return BUZZER if chosen.camera == NONE else game_called(chosen.game)


def deck_of(chosen: Preferences, taught: list[str] | None = None) -> str:
    game, name = game_of(chosen), catalog.stored_name(chosen.deck)
    if not game.counts_cards:
        return "standard"
    taught = catalog.taught_decks() if taught is None else taught
    if game.deck.taught and not name and len(taught) < 2:
        return taught[0] if taught else catalog.PRINTED
    if game.deck.taught and name in ("", *catalog.LETTERINGS):
        raise BadInputError(
            f"{game.title} is played with a taught deck, or slapref's own. Teach yours, or "
            f"choose one of these decks: {', '.join([*taught, catalog.PRINTED])}."
        )
    return name or "standard"


def cards_in(name: str, game: Game, settings: Settings) -> int | None:
    """How many cards a deck deals, if it says. A deck that is not the game's is refused."""
    if name in catalog.LETTERINGS:
        return None
    with located(f"deck {name}"):
        kinds, counts = catalog.kinds_and_counts(name)
        roles = (game.deck.role(game.deck.spelling(kind), settings) for kind in kinds - {BACK})
        known = {name for role in roles for name in names_of(role)}
        for kind in {kind for own in settings.slap_on for kind in own.split("/")} - {ANY, *known}:
            raise unknown("card to slap called", kind, sorted(known))
    return sum(n for kind, n in counts.items() if is_dealt(kind, settings)) or None


def is_dealt(kind: str, settings: Settings) -> bool:
    return kind != BACK and (settings.munchers or not kind.startswith("muncher-"))


def dealt(chosen: Preferences, tie_ms: float, deck: str | None) -> Deal:
    game, names = game_of(chosen), [player.name for player in chosen.players]
    with located("--set"):
        settings = with_house_rules(Settings(), [f"tie_ms={tie_ms}", "heal=on", *chosen.rules])
    deal = even_deal(game, names, settings, cards=cards_in(deck, game, settings) if deck else None)
    if game.counts_cards and not deal.hands[0]:
        raise BadInputError(f"the deck {deck} has too few cards. Count them again.")
    starts = tuple(player.head_start_ms * MS for player in chosen.players)
    return replace(deal, head_starts=starts if any(starts) else ())


def nearest_size(game: Game, players: int) -> int:
    """The nearest number of players that a game takes, since set-up may have any number."""
    return min(max(players, game.players[0]), game.players[-1])


def mat_for(game: Game, chosen: Preferences, players: int) -> Mat | None:
    """Where the piles lie, if each player has one. Only two layouts can be read."""
    players = nearest_size(game, players)
    whole = chosen.view == "table" and players == 2
    return Mat(players, whole, chosen.side) if game.pile_each else None


def watch_config(deck: str | None, game: Game, chosen: Preferences, players: int) -> WatchConfig:
    config = WatchConfig(box=chosen.box or None, mirrored=chosen.mirrored)
    if not deck:
        return config
    mat = mat_for(game, chosen, players)
    twins = game.deck.taught or bool(mat and mat.players > 2)  # they need a second pack
    return replace(config, deck=deck, spelling=game.deck.spelling, mat=mat, twins=twins)
