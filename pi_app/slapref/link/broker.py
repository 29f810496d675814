"""Writes Mosquitto's configuration: a password for each table, and only its own topics."""

import getpass
import os
import re
import secrets
import shutil
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import home, read_lines, save
from slapref.core.log import log
from slapref.core.network import EVERY_ADDRESS, home_address, listening
from slapref.link import apparmor
from slapref.link.ticket import FORMAT, SECRET_BYTES, Ticket, from_code, read, text_of
from slapref.protocol.messages import LONGEST_MESSAGE, MOST_TABLES

USUAL_PORT = 8421  # Debian starts a Mosquitto of its own on 1883
USUAL_TABLES = 8
LOOPBACK = "127.0.0.1"
RIGHTS = """\
pattern write slapref/%u/news
pattern read slapref/%u/orders
pattern write slapref/%u/files
pattern read slapref/%u/receipts

user desk
topic read slapref/+/news
topic write slapref/+/orders
topic read slapref/+/files
topic write slapref/+/receipts
"""


def user(table: int) -> str:
    return f"table{table}" if table else "desk"


def folder() -> Path:
    return home() / "broker"


def tickets_path() -> Path:
    return folder() / "tickets.txt"


def ticket_path(table: int) -> Path:
    return folder() / f"table-{table}.txt"


def lines_of(path: Path) -> list[str]:
    with suppress(BadInputError):
        return read_lines(path) if os.path.exists(path) else []
    return []


def issued_tables() -> set[int]:
    """Return who was last given a password, by Mosquitto's own file. The desk is table 0."""
    users = (re.match(r"desk:|table(\d{1,3}):", line) for line in lines_of(folder() / "passwords"))
    return {int(found[1] or 0) for found in users if found}


def stored_tickets(warn: Callable[[str], None] = log.warning) -> list[Ticket]:
    """Return the tickets that were last issued, by table. Any lost from the list are looked for."""
    tickets: dict[int, Ticket] = {}
    for line in lines_of(tickets_path()):
        with suppress(BadInputError):
            ticket = from_code(line)
            tickets[ticket.table] = ticket
    if os.path.exists(tickets_path()) and (lost := issued_tables() - tickets.keys()):
        for table in lost:
            with suppress(BadInputError):
                tickets[table] = read(ticket_path(table))
        gone = ", ".join(map(str, sorted(lost - {0, *tickets})))
        fate = f"These tables need new codes: {gone}." if gone else "Every table keeps its code."
        warn(f"{tickets_path()} is damaged. {fate}")
    return [tickets[table] for table in sorted(tickets)]


def program(name: str) -> str:
    found = shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if not found:
        raise BadInputError(f"several tables need {name}. Run `sudo apt install mosquitto`.")
    return found


def issue(
    warn: Callable[[str], None], host: str, tables: int | None = None, port: int | None = None,
    address: str | None = None,
) -> list[Ticket]:  # fmt: skip
    """Return a ticket for the desk and each table. Each keeps its secret through a restart."""
    kept = {ticket.table: ticket for ticket in stored_tickets(warn)}
    tables = tables or max({*kept, *issued_tables()}, default=USUAL_TABLES)
    if tables > MOST_TABLES:
        raise BadInputError(f"the limit is {MOST_TABLES} tables. Give fewer.")
    with listening(port or next((t.port for t in kept.values()), USUAL_PORT), host=host) as probe:
        port, address = probe.getsockname()[1], address or home_address(host)
    try:
        socket.inet_pton(socket.AF_INET, address)
    except OSError:
        raise BadInputError(
            f"{address[:40]} is no IPv4 address. Join the event's network, or give --address."
        ) from None
    secret = {table: ticket.secret for table, ticket in kept.items()}
    return [
        Ticket(table, address, port, secret.get(table) or secrets.token_hex(SECRET_BYTES))
        for table in range(tables + 1)
    ]


def configure(tickets: list[Ticket], host: str = EVERY_ADDRESS) -> list[str]:
    """Write Mosquitto's files and the tickets, and return the command that starts it."""
    mosquitto, hasher = program("mosquitto"), program("mosquitto_passwd")
    passwords, rights, settings = (folder() / n for n in ("passwords", "rights", "mosquitto.conf"))
    save(rights, RIGHTS.encode(), private=True)
    folder().chmod(0o700)
    apparmor.check(mosquitto, folder())
    users = "".join(f"{user(ticket.table)}:{ticket.secret}\n" for ticket in tickets)
    save(passwords, users.encode(), private=True)
    if subprocess.run([hasher, "-U", passwords], capture_output=True, check=False).returncode:
        raise BadInputError(f"mosquitto_passwd cannot rewrite {passwords}. Free some disk space.")
    lines = (
        f"user {getpass.getuser()}",
        "allow_anonymous false",
        f"password_file {passwords.absolute()}",
        f"acl_file {rights.absolute()}",
        "retain_available false",
        f"max_packet_size {LONGEST_MESSAGE + 200}",
        "log_type error",
        f"listener {tickets[0].port} {host}",
        f"max_connections {6 * MOST_TABLES}",
        "set_tcp_nodelay true",
        *([] if host in (EVERY_ADDRESS, LOOPBACK) else [f"listener {tickets[0].port} {LOOPBACK}"]),
    )
    save(settings, "\n".join([*lines, ""]).encode())
    for ticket in tickets[1:]:
        save(ticket_path(ticket.table), text_of(ticket).encode())
    codes = "".join(f"{ticket.code}\n" for ticket in tickets)
    save(tickets_path(), f"# format {FORMAT}\n{codes}".encode())
    return [mosquitto, "-c", str(settings)]
