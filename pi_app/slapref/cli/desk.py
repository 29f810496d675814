"""The command `desk`."""

import asyncio
import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from slapref.cli.output import invite, notice, write
from slapref.core.errors import BadInputError
from slapref.core.files import unwritable
from slapref.core.network import home_address, listening
from slapref.link.transport import DeskLink
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster, store
from slapref.tournament.desk import Desk
from slapref.web import desk_server, pairing

USUAL_PORT = 8430


@contextmanager
def desk_lock() -> Iterator[None]:
    """Refuse to be a second desk, which would give the tables different orders."""
    folder = store.path().parent
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        held = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout:
        raise BadInputError("a desk is running here already. Use it, or stop it.") from None
    except OSError as error:
        raise unwritable(folder, error) from None
    with held:
        yield


def import_roster(at: Desk, path: Path, players: list[Player]) -> None:
    """Import players unless the event has begun: after a crash the command is typed again."""
    if at.event.over:
        at.new_event()
    if at.event.started:
        notice(f"{at.event.plan.name} is under way and carries on, so {path} was not imported.")
    else:
        at.add_players(players, instead=True)
        notice(f"Imported {len(players)} players from {path}.")


def desk(options: Namespace) -> None:
    players = roster.read(options.roster) if options.roster else []
    with (
        desk_lock(),
        listening(options.port, USUAL_PORT, options.host) as server,
        closing(Desk()) as at,
    ):
        if players:
            import_roster(at, options.roster, players)
        key, pin, port = pairing.key("desk-key"), pairing.new_pin(), server.getsockname()[1]
        address = f"http://{home_address(options.host)}:{port}"
        if options.json:
            write(json.dumps({"address": address, "port": port, "players": len(at.event.players)}))
        with closing(DeskLink()) as link:
            access = pairing.Pairing(key, pin, cookie=desk_server.COOKIE)
            app = desk_server.application(at, link, access, address)
            invite(options, address, port, key, pin)
            asyncio.run(desk_server.serve(app, server))
