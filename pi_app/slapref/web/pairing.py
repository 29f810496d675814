"""Who may control the referee and see its camera, and which requests are this page's own."""

import hmac
import ipaddress
import secrets
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import log, logged
from slapref.core.observations import Pad
from slapref.devices.pads.wiring import MAX_PADS

GUESSES, EACH_S = 5, 60  # from one address
ALL_GUESSES = 20


def key(name: str = "key") -> str:
    """Return the stored key, or store a new one, so that browsers stay paired after a restart."""
    path = home() / "pairing" / name
    with logged(OSError, ValueError), suppress(FileNotFoundError):
        if len(bytes.fromhex(kept := path.read_text())) == 16:
            return kept
    fresh = secrets.token_hex(16)
    with logged(OSError, BadInputError):
        home().mkdir(parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        save(path, fresh.encode(), private=True)
    return fresh


def pad_token(key: str, pad: int | None) -> str:
    """Return what lets a browser slap one pad, or with None every pad, and do nothing else."""
    which = "all" if pad is None else str(pad + 1)
    return f"{which}-{hmac.new(key.encode(), which.encode(), 'sha256').hexdigest()[:20]}"


def new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Pairing:
    """Checks keys and PINs. Ports share cookies, so each kind of server names its own."""

    def __init__(
        self,
        key: str,
        pin: str,
        clock: Callable[[], float] = time.monotonic,
        cookie: str = "slapref",
    ) -> None:
        self.key, self.pin, self._clock, self.cookie = key, pin, clock, cookie
        self._wrong: deque[tuple[float, str]] = deque()

    def knows(self, key: str | None) -> bool:
        return is_same(key or "", self.key)

    def pads_of(self, token: str) -> list[Pad]:
        """Return the pads that a token lets a browser slap."""
        every = [Pad(pad) for pad in range(MAX_PADS)]
        for pad in (None, *every):
            if is_same(token, pad_token(self.key, pad)):
                return every if pad is None else [pad]
        return []

    def admits(self, code: str, address: str) -> bool | None:
        """Return whether a code is the key or the PIN, or None after too many wrong PINs."""
        while self._wrong and self._clock() - self._wrong[0][0] >= EACH_S:
            self._wrong.popleft()
        if self.knows(code):
            return True
        if len(self._wrong) >= ALL_GUESSES or [a for _, a in self._wrong].count(address) >= GUESSES:
            return None
        if is_same("".join(code.split()), self.pin):
            return True
        log.warning("a browser gave a wrong PIN")
        self._wrong.append((self._clock(), address))
        return False


def is_our_name(host: str) -> bool:
    """Return whether a host is an address or this computer's name, which no other site can take."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    ours = socket.gethostname().casefold().partition(".")[0]
    return name in ("localhost", ours, f"{ours}.local", f"{ours}.lan")


def is_our_page(host: str, origin: str | None, changes_things: bool) -> bool:
    if not is_our_name(host):
        return False
    return origin in (f"http://{host}", f"https://{host}") if origin else not changes_things
