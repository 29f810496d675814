"""The commands `broker`, `join` and `leave`."""

import json
import os
from argparse import Namespace
from pathlib import Path

from slapref.cli.output import notice, write
from slapref.link import broker as mosquitto
from slapref.link import ticket


def broker(options: Namespace) -> None:
    """Issue the tickets and replace this process with Mosquitto, so that both stop together."""
    tickets = mosquitto.issue(notice, options.host, options.tables, options.port, options.address)
    command = mosquitto.configure(tickets, options.host)
    for each in tickets[1:]:
        as_json = json.dumps({"table": each.table, "code": each.code})
        write(as_json if options.json else f"Table {each.table}: {each.code}")
    notice(f"At each table, run `slapref join CODE`. The codes are also in {mosquitto.folder()}.")
    os.execv(command[0], command)


def join(options: Namespace) -> None:
    given = " ".join(options.code)
    is_file = os.path.exists(given) or "." in given or os.sep in given
    ticket.store(joined := ticket.read(Path(given)) if is_file else ticket.from_code(given))
    said = f"This is table {joined.table}. `slapref play` now takes its games from the desk."
    write(json.dumps({"table": joined.table}) if options.json else said)


def leave(options: Namespace) -> None:
    ticket.discard()
    write(json.dumps({"table": None}) if options.json else "This table is in no event.")
