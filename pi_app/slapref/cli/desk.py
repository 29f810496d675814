"""`desk`."""

import asyncio
import fcntl
import io
import json
import socket
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import segno

from slapref.cli.output import notice, write
from slapref.core.errors import BadInputError
from slapref.core.files import unwritable
from slapref.core.network import home_address, listening
from slapref.link.transport import DeskPost
from slapref.protocol.desk_setup import Player
from slapref.tournament import roster, store
from slapref.tournament.desk import Desk
from slapref.web import desk_server, pairing

USUAL_PORT = 8430


@contextmanager
def only_desk() -> Iterator[None]:
    """Two would give the tables different orders."""
    folder = store.path().parent
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise unwritable(folder, error) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise BadInputError("a desk is running here already. Use it, or stop it.") from None
        yield


def listener(port: int | None) -> socket.socket:
    if port is None:
        with suppress(BadInputError):
            return listening(USUAL_PORT)
    return listening(port or 0)


def take_roster(at: Desk, path: Path, players: list[Player]) -> None:
    """After a crash the same command is typed again, and must not cost the event."""
    if at.event.over:
        at.new_event()
    if at.event.started:
        notice(f"{at.event.plan.name} is under way and carries on, so {path} was not imported.")
    else:
        at.add_players(players, instead=True)
        notice(f"Imported {len(players)} players from {path}.")


def desk(options: Namespace) -> None:
    players = roster.read(options.roster) if options.roster else []
    with only_desk(), listener(options.port) as server, closing(Desk()) as at:
        if players:
            take_roster(at, options.roster, players)
        key, pin, port = pairing.key("desk-key"), pairing.new_pin(), server.getsockname()[1]
        address, code = f"http://{home_address(server)}:{port}", io.StringIO()
        segno.make(f"{address}/#{key}").terminal(code, border=2, compact=True)
        if options.json:
            write(json.dumps({"address": address, "port": port, "players": len(at.event.players)}))
        with closing(DeskPost()) as post:
            door = pairing.Pairing(key, pin, cookie=desk_server.COOKIE)
            app = desk_server.application(at, post, door, address)
            notice(
                f"{code.getvalue()}Scan that with a phone, or open {address} "
                f"and give the PIN {pin}.\n"
                f"On this computer: http://localhost:{port}/#{key}\n"
                f"For a TV or a projector: {address}/watch"
            )
            asyncio.run(desk_server.serve(app, server))
