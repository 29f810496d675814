"""What set-up chooses and remembers. Everything that the page may change is checked here."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.names import MAX_NAME, deck_name
from slapref.core.observations import Pad
from slapref.devices.pads.kinds import KINDS
from slapref.devices.pads.wiring import MAX_PADS
from slapref.devices.sound import LOUD_DB
from slapref.rules.deal import MOST_HEAD_START_MS, checked
from slapref.rules.games import USUAL, game_called
from slapref.rules.settings import Settings, with_house_rules

Corner = Annotated[int, Field(ge=0, le=99_999)]
Side = Annotated[int, Field(ge=16, le=99_999)]


class Model(BaseModel):
    # A process builds only the models that it uses, which shortens the start.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Player(Model):
    name: Annotated[str, AfterValidator(str.strip)]
    pad: Pad = Field(ge=0, lt=MAX_PADS)
    say_as: str = Field(default="", pattern=r"^[^\x00-\x1f]*$", max_length=MAX_NAME)
    head_start_ms: int = Field(default=0, ge=0, le=MOST_HEAD_START_MS)


def distinct(players: tuple[Player, ...]) -> tuple[Player, ...]:
    checked([player.name for player in players])
    if len({player.pad for player in players}) < len(players):
        raise ValueError("two players share a pad")
    return players


def house_rules(rules: tuple[str, ...]) -> tuple[str, ...]:
    with_house_rules(Settings(), rules)
    return rules


GameName = Annotated[str, AfterValidator(lambda name: game_called(name).name)]
DeckName = Annotated[str, AfterValidator(lambda name: name and deck_name(name))]
HouseRules = Annotated[tuple[str, ...], AfterValidator(house_rules)]


class GameChoices(Model):
    deck: DeckName = ""
    rules: HouseRules = ()


class Preferences(Model):
    # These two are found if they are left empty. The page can set them, so they name no file.
    camera: str = Field(default="", pattern=r"^(|pi|phone|none|[0-9]{1,2})$")
    pads: str = Field(default="", pattern=f"^(|{'|'.join(KINDS)})$")
    pins: str = Field(default="", pattern=r"^[\w:, -]*$", max_length=200)
    box: tuple[Corner, Corner, Side, Side] | tuple[()] = ()
    mirrored: bool = False  # the camera gives a mirror image, which slapref flips
    players: Annotated[tuple[Player, ...], AfterValidator(distinct)] = ()  # the leader first
    game: GameName = USUAL.name
    deck: DeckName = ""
    rules: HouseRules = ()
    games: dict[GameName, GameChoices] = {}  # what was chosen for each of the other games
    view: Literal["centre", "table"] = "centre"  # these two are for games with a pile each
    side: Literal["bottom", "left", "top", "right"] = "bottom"
    shout_db: int = Field(default=LOUD_DB, ge=-70, le=0)
    volume: int = Field(default=100, ge=0, le=100)
    muted: bool = False
    speaker: str = Field(default="", pattern=r"^[!-~]{0,40}$")  # a sound card's id, to try first
    set_up: bool = False

    def changed(self, changes: Mapping[str, object]) -> "Preferences":
        """Make these changes. Another game brings its own deck and rules, unless they are given."""
        try:
            wanted = Preferences.model_validate(changes)
        except ValidationError as error:
            raise no_setting(error.errors()[0]["loc"][0]) from None
        base = self._with_game(wanted.game) if "game" in changes else self
        return base.model_copy(update={name: getattr(wanted, name) for name in changes})

    def _with_game(self, game: str) -> "Preferences":
        if game == self.game:
            return self
        games = dict(self.games)
        if self.deck or self.rules:
            games[self.game] = GameChoices.model_construct(deck=self.deck, rules=self.rules)
        same_cards = game_called(game).deck.taught == game_called(self.game).deck.taught
        own = games.pop(game, GameChoices())
        deck = own.deck or (self.deck if same_cards else "")
        return self.model_copy(
            update={"game": game, "deck": deck, "rules": own.rules, "games": games}
        )


def no_setting(name: object) -> BadInputError:
    return BadInputError(f"that is no setting for {str(name)[:20]}. Choose again.")
