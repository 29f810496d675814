"""From what was chosen to a deal, and to what the camera must watch for."""

from dataclasses import dataclass, replace

from slapref.core.clock import MS
from slapref.core.errors import BadInputError, unknown
from slapref.core.files import located
from slapref.host.preferences import Preferences
from slapref.rules.deal import Deal, even_deal
from slapref.rules.games import SLAM, SLAMWICH, Game, game_called
from slapref.rules.patterns import ANY, names_of
from slapref.rules.settings import Settings, with_house_rules
from slapref.vision.decks import deck_file
from slapref.vision.decks.catalog import kinds_and_counts
from slapref.vision.mat import Mat
from slapref.vision.read.reading import BACK, Reader
from slapref.vision.read.standard import LETTERINGS
from slapref.vision.worker import Aim


def deck_of(chosen: Preferences) -> str:
    game, name, taught = game_called(chosen.game), chosen.deck, deck_file.taught_decks()
    if game is SLAMWICH and not name and len(taught) < 2:
        return taught[0] if taught else deck_file.PRINTED
    name = name.casefold() or "standard"
    if name in LETTERINGS and game is SLAMWICH:
        raise BadInputError(
            "Slamwich is played with a taught deck, or slapref's own. Teach yours on the page, "
            f"or choose one with --deck: {', '.join([*taught, deck_file.PRINTED])}."
        )
    return name


def cards_in(name: str, game: Game, settings: Settings) -> int | None:
    """None if the deck does not say. A deck that is not the game's is refused."""
    if name in LETTERINGS:
        return None
    with located(f"deck {name}"):
        kinds, counts = kinds_and_counts(name)
        roles = (game.role(game.spelling(kind), settings) for kind in kinds - {BACK})
        known = {name for role in roles for name in names_of(role)}
        for kind in {kind for own in settings.slap_on for kind in own.split("/")} - {ANY, *known}:
            raise unknown("card to slap called", kind, sorted(known))
    left_out = (BACK,) if settings.munchers else (BACK, "muncher-")
    return sum(n for kind, n in counts.items() if not kind.startswith(left_out)) or None


def dealt(chosen: Preferences, tie_ms: float, deck: str | None) -> Deal:
    game, names = game_called(chosen.game), [player.name for player in chosen.players]
    with located("--set"):
        settings = with_house_rules(Settings(), [f"tie_ms={tie_ms}", *chosen.rules])
    deal = even_deal(game, names, settings, cards=cards_in(deck, game, settings) if deck else None)
    if not deal.hands[0]:
        raise BadInputError(f"the deck {deck} has too few cards. Teach it again.")
    starts = tuple(player.head_start_ms * MS for player in chosen.players)
    return replace(deal, head_starts=starts if any(starts) else ())


@dataclass(frozen=True)
class DeckReader:
    """Unlike a partial, two of these are equal, so the camera is not aimed afresh for nothing."""

    name: str

    def __call__(self) -> Reader:
        return deck_file.open_reader(self.name)


def mat_for(chosen: Preferences, players: int) -> Mat:
    """Only two layouts can be read. During set-up there may be any number of players."""
    players = min(max(players, SLAM.players[0]), SLAM.players[-1])
    return Mat(players, chosen.view == "table" and players == 2, chosen.side)


def box_of(chosen: Preferences) -> tuple[int, int, int, int] | None:
    return (chosen.box[0], chosen.box[1], chosen.box[2], chosen.box[3]) if chosen.box else None


def aim_at(deck: str | None, game: Game, chosen: Preferences, players: int) -> Aim:
    box = box_of(chosen)
    mat = mat_for(chosen, players) if game is SLAM else None
    return Aim(DeckReader(deck), game.spelling, box, mat=mat) if deck else Aim(box=box)
