"""Who may correct a call at an event's table."""

import secrets
from collections import deque
from typing import Literal

from slapref.core.clock import NEVER, SECOND
from slapref.core.errors import BadInputError
from slapref.protocol.commands import Signed
from slapref.protocol.messages import Orders

GUESSES, WITHIN = 5, 60 * SECOND
LONGEST_REASON = 200

Official = Literal["arbiter", "steward"]


class Officials:
    def __init__(self) -> None:
        self._wrong = deque([-NEVER] * GUESSES, GUESSES)

    def signed(self, command: Signed, orders: Orders, now: int) -> Official:
        given = "".join(command.pin.split()).encode(errors="replace")
        if now - self._wrong[0] < WITHIN:
            raise BadInputError("too many wrong PINs. Wait a minute.")
        pins: dict[Official, str] = {"arbiter": orders.arbiter_pin, "steward": orders.steward_pin}
        for official, pin in pins.items():
            if pin and secrets.compare_digest(given, pin.encode()):
                return official
        if given:
            self._wrong.append(now)
        raise BadInputError("only the arbiter or this table's steward may. Give their PIN.")


def reason_in(command: Signed) -> str:
    words = " ".join(command.reason.split())
    if not (reason := "".join(filter(str.isprintable, words))[:LONGEST_REASON]):
        raise BadInputError("that needs a reason, for the record. Give one.")
    return reason
