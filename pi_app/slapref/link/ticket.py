"""A table's ticket to an event, and the short code that spells it."""

import ipaddress
import os
import re
import struct
import zlib
from base64 import b32decode, b32encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import home, located, read_lines, save, unwritable
from slapref.core.log import log, logged

FORMAT = 1
SECRET_BYTES = 6
LAYOUT = f">4sHB{SECRET_BYTES}s"
# No letter that looks like a digit.
TO_CODE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789ABCDEFGHJKMNPQRSTVWXYZ")
FROM_CODE = {spelt: plain for plain, spelt in TO_CODE.items()}
HERE = "here"


@dataclass(frozen=True)
class Ticket:
    """A table's number and its way to the broker. With no host, the desk is on this box."""

    table: int = 1
    host: str = ""
    port: int = 0
    secret: str = ""  # in hexadecimal

    @property
    def code(self) -> str:
        if not self.host:
            return HERE
        address = ipaddress.IPv4Address(self.host).packed
        body = struct.pack(LAYOUT, address, self.port, self.table, bytes.fromhex(self.secret))
        characters = b32encode(body + checksum(body)).decode().translate(TO_CODE)
        return "-".join(re.findall("....", characters))


def checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)[:2]


def from_code(code: str) -> Ticket:
    if code.strip().casefold() == HERE:
        return Ticket()
    characters = re.sub(r"[\W_]", "", code[:200]).upper().translate(str.maketrans("OIL", "011"))
    if re.fullmatch(r"[0-9A-HJKMNP-TV-Z]{24}", characters):
        data = b32decode(characters.translate(FROM_CODE))
        if data[-2:] == checksum(data[:-2]):
            address, port, table, secret = struct.unpack(LAYOUT, data[:-2])
            return Ticket(table, str(ipaddress.IPv4Address(address)), port, secret.hex())
    raise BadInputError("that is no table's code. Copy all 24 characters from the desk.")


def text_of(ticket: Ticket) -> str:
    return f"# slapref ticket, format {FORMAT}: table {ticket.table}\n{ticket.code}\n"


def read(path: Path) -> Ticket:
    lines = [line.strip() for line in read_lines(path)]
    with located(path):
        return from_code(" ".join(line for line in lines if not line.startswith("#")))


def path() -> Path:
    return home() / "tournament" / "ticket.txt"


def copy_path() -> Path:
    return path().with_suffix(".copy")


def stored(warn: Callable[[str], None] = log.warning) -> Ticket | None:
    """Return this table's ticket. A damaged one is restored from its copy, or else refused."""
    if not os.path.exists(path()):
        return None
    copy = None
    with suppress(BadInputError):
        copy = read(copy_path())
    try:
        found = read(path())
    except BadInputError:
        if not copy:
            raise BadInputError(
                f"{path()} is damaged, so this table cannot reach the desk. Its results are kept. "
                "Join again with its code."
            ) from None
        warn(f"{path()} was damaged, and is restored from its copy. This is table {copy.table}.")
        found, copy = copy, None
    if found != copy:
        with logged(BadInputError):
            store(found)
    return found


def store(ticket: Ticket) -> None:
    for each in (path(), copy_path()):
        save(each, text_of(ticket).encode(), private=True)


def discard() -> None:
    try:
        for each in (path(), copy_path()):
            each.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path().parent, error) from None
