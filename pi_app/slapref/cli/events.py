"""The commands `broker`, `join` and `leave`."""

import json
import os
import socket
from argparse import Namespace
from pathlib import Path

from slapref.cli.output import notice, write
from slapref.core.errors import BadInputError
from slapref.core.network import home_address, listening
from slapref.link import broker as mosquitto
from slapref.link import ticket
from slapref.protocol.messages import MOST_TABLES


def broker(options: Namespace) -> None:
    """Issue the tickets and replace this process with Mosquitto, so that both stop together."""
    kept = mosquitto.stored_tickets()
    tables = options.tables or (len(kept) - 1 if kept else 8)
    if tables > MOST_TABLES:
        raise BadInputError(f"the limit is {MOST_TABLES} tables. Give fewer --tables.")
    wanted = options.port or (kept[0].port if kept else mosquitto.USUAL_PORT)
    with listening(wanted, host=options.host) as probe:
        port, host = probe.getsockname()[1], options.address or home_address(options.host)
    try:
        socket.inet_pton(socket.AF_INET, host)
    except OSError:
        raise BadInputError(
            f"{host[:40]} is no IPv4 address. Join the event's network, or give --address."
        ) from None
    tickets = mosquitto.issue(tables, host, port)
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
    ticket.path().unlink(missing_ok=True)
    write(json.dumps({"table": None}) if options.json else "This table is in no event.")
