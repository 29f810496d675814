"""The command `desk`."""

import asyncio
import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from slapref.cli.output import invite, notice, write
from slapref.core.errors import BadInputError
from slapref.core.files import read_bytes, unwritable
from slapref.core.network import home_address, listening
from slapref.core.processes import only_one
from slapref.link.transport import DeskLink
from slapref.tournament import backups, recovery, roster, store
from slapref.tournament.desk import Desk
from slapref.tournament.roster import Roster
from slapref.tournament.roster_file import MOST_MB
from slapref.web import desk_server, pairing

USUAL_PORT = 8430


@contextmanager
def desk_lock() -> Iterator[Callable[[str], None]]:
    """Refuse to be a second desk, which would give the tables different orders."""
    folder = store.path().parent
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
    with only_one(folder / "lock", "a desk") as record_address:
        yield record_address


def read_roster(options: Namespace) -> Roster | None:
    if not options.roster:
        if options.choose:
            raise BadInputError("--choose is about a roster. Give --roster FILE too.")
        return None
    data = read_bytes(options.roster, MOST_MB)
    return roster.settled(str(options.roster), data, options.choose, roster.as_flags)


def import_roster(at: Desk, path: Path, read: Roster) -> None:
    """Import players once only, since after a crash the same command is typed again."""
    event, imported = at.event, at.store.events_of_roster(read.digest)
    if recovery.is_waiting():
        notice(f"{path} was not imported, since a copy is on offer.")
    elif event.started and not event.over:
        notice(f"{event.plan.name} is under way and carries on, so {path} was not imported.")
    elif event.id in imported or (imported and event.players and not event.started):
        again = "press New event on the page" if event.over else "import it on the page"
        notice(
            f"{path} was not imported again, so {event.plan.name} is as you left it. "
            f"To start afresh, {again}."
        )
    else:
        if event.over:
            at.new_event()
        roster.replace_players(at, read)
        replaced = f", in place of {len(event.players)}" if event.players and not event.over else ""
        notice(f"Imported {len(read.players)} players from {path}{replaced}.")
        for remark in roster.remarks(read):
            notice(remark)


def opened_desk() -> Desk:
    if offer := recovery.check():
        copy = offer["copy"]
        mend = (
            f"The page offers the last good copy: {copy['holds']}." if copy else "It has no copy."
        )
        notice(f"{offer['cause']} {mend}")
    return Desk()


def desk(options: Namespace) -> None:
    read = read_roster(options)
    with (
        desk_lock() as record_address,
        listening(options.port, USUAL_PORT, options.host) as server,
        closing(opened_desk()) as at,
    ):
        if read:
            import_roster(at, options.roster, read)
        key, pin, port = pairing.key("desk-key"), pairing.new_pin(), server.getsockname()[1]
        address = f"http://{home_address(options.host)}:{port}"
        record_address(address)
        if options.json:
            write(json.dumps({"address": address, "port": port, "players": len(at.event.players)}))
        with closing(DeskLink()) as link, backups.copying(at) as copier:
            access = pairing.Pairing(key, pin, cookie=desk_server.COOKIE)
            app = desk_server.application(at, link, access, address)
            app.state.copier = copier
            invite(options, address, port, key, pin)
            asyncio.run(desk_server.serve(app, server))
