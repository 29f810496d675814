"""A table's stored state in an event, so that no crash or lost network loses a result."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import log
from slapref.link import ticket
from slapref.protocol.messages import AssignedGame, Challenge, Orders, Result

FORMAT = 1
NOT_FINAL = "that game of the event is not final. Ask again once it is."


class Versioned(BaseModel):
    format: int = FORMAT


class TableState(BaseModel):
    format: Literal[1] = 1
    orders: Orders = Orders()
    playing: AssignedGame | None = None
    number: int = 0  # of the stored match that holds that game
    played: list[str] = []  # lately, in case orders that are out of date arrive
    results: list[Result] = []  # that the desk has not said it has
    challenges: list[Challenge] = []
    owed: str = ""  # an upheld challenge, until play goes on
    corrected: int = 0  # how many of the desk's corrections for it have been dealt with

    @property
    def next_game(self) -> AssignedGame | None:
        return next((game for game in self.orders.games if game.id not in self.played), None)

    @property
    def unfinished(self) -> AssignedGame | None:
        """The game that is due, if it has been dealt already."""
        game = self.next_game
        return game if game and self.playing and game.id == self.playing.id else None

    def store(self, warn: Callable[[str], None]) -> None:
        try:
            save(path(), self.model_dump_json().encode())
        except BadInputError as error:  # its results are still sent
            log.warning("the state was not stored: %s", error)
            warn(str(error))


def path() -> Path:
    return home() / "tournament" / "table.json"


def is_provisional(match: Path) -> bool:
    """Return whether a match is the event's game in play, which will have another digest."""
    with suppress(OSError, ValidationError):
        state = TableState.model_validate_json(path().read_bytes())
        return bool(ticket.path().exists() and state.unfinished and str(state.number) == match.stem)
    return False


def load(warn: Callable[[str], None]) -> TableState:
    try:
        data = path().read_bytes()
        if Versioned.model_validate_json(data).format > FORMAT:
            raise BadInputError(f"a later slapref stored {path()}. Upgrade slapref.")
        return TableState.model_validate_json(data)
    except FileNotFoundError:
        return TableState()
    except (OSError, ValidationError) as error:
        log.warning("the stored state is damaged: %s", error)
        warn(f"{path()} is damaged, and is kept as table.damaged. Check this table's results.")
        path().replace(path().with_suffix(".damaged"))
        return TableState()
