"""Writes Mosquitto's configuration: a password for each table, and only its own two topics."""

import getpass
import os
import secrets
import shutil
import subprocess
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import home, read_lines, save
from slapref.core.log import logged
from slapref.core.network import EVERY_ADDRESS
from slapref.link.ticket import FORMAT, SECRET_BYTES, Ticket, from_code, text_of
from slapref.protocol.messages import LONGEST_MESSAGE, MOST_TABLES

USUAL_PORT = 8421  # Debian starts a Mosquitto of its own on 1883
RIGHTS = """\
pattern write slapref/%u/news
pattern read slapref/%u/orders

user desk
topic read slapref/+/news
topic write slapref/+/orders
"""


def user(table: int) -> str:
    return f"table{table}" if table else "desk"


def folder() -> Path:
    return home() / "broker"


def tickets_path() -> Path:
    return folder() / "tickets.txt"


def stored_tickets() -> list[Ticket]:
    """Return the tickets that were last issued, with the desk's own first."""
    if os.path.exists(tickets_path()):
        with logged(BadInputError):
            lines = read_lines(tickets_path())
            return [from_code(line) for line in lines if line and not line.startswith("#")]
    return []


def program(name: str) -> str:
    found = shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if not found:
        raise BadInputError(f"several tables need {name}. Run `sudo apt install mosquitto`.")
    return found


def issue(tables: int, host: str, port: int) -> list[Ticket]:
    """Return a ticket for the desk and each table. Each keeps its secret through a restart."""
    kept = {ticket.table: ticket.secret for ticket in stored_tickets()}
    return [
        Ticket(table, host, port, kept.get(table) or secrets.token_hex(SECRET_BYTES))
        for table in range(tables + 1)
    ]


def configure(tickets: list[Ticket], host: str = EVERY_ADDRESS) -> list[str]:
    """Write Mosquitto's files and the tickets, and return the command that starts it."""
    mosquitto, hasher = program("mosquitto"), program("mosquitto_passwd")
    passwords, rights, settings = (folder() / n for n in ("passwords", "rights", "mosquitto.conf"))
    save(rights, RIGHTS.encode(), private=True)
    folder().chmod(0o700)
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
        f"max_connections {3 * MOST_TABLES}",
        "set_tcp_nodelay true",
    )
    save(settings, "\n".join([*lines, ""]).encode())
    for ticket in tickets[1:]:
        save(folder() / f"table-{ticket.table}.txt", text_of(ticket).encode())
    codes = "".join(f"{ticket.code}\n" for ticket in tickets)
    save(tickets_path(), f"# format {FORMAT}\n{codes}".encode())
    return [mosquitto, "-c", str(settings)]
