"""A table's stored state in an event, so that no crash or lost network loses a result."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import log
from slapref.protocol.messages import AssignedGame, Challenge, Orders, Result


class TableState(BaseModel):
    format: Literal[1] = 1
    orders: Orders = Orders()
    playing: AssignedGame | None = None
    number: int = 0  # of the stored match that holds that game
    played: list[str] = []  # lately, in case orders that are out of date arrive
    results: list[Result] = []  # that the desk has not said it has
    challenges: list[Challenge] = []

    @property
    def next_game(self) -> AssignedGame | None:
        return next((game for game in self.orders.games if game.id not in self.played), None)

    def store(self, warn: Callable[[str], None]) -> None:
        try:
            save(path(), self.model_dump_json().encode())
        except BadInputError as error:  # its results are still sent
            log.warning("the state was not stored: %s", error)
            warn(str(error))


def path() -> Path:
    return home() / "tournament" / "table.json"


def load(warn: Callable[[str], None]) -> TableState:
    try:
        return TableState.model_validate_json(path().read_bytes())
    except FileNotFoundError:
        return TableState()
    except (OSError, ValidationError) as error:
        log.warning("the stored state is damaged: %s", error)
        warn(f"{path()} is damaged, and is kept as table.damaged. Check this table's results.")
        path().replace(path().with_suffix(".damaged"))
        return TableState()
