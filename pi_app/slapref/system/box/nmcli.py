"""NetworkManager's command line. The installer made the hotspot's profile: this only uses it."""

import os
import subprocess
from dataclasses import dataclass

PROFILE = "slapref-hotspot"
LONGEST_S = 40


class NetworkError(Exception):
    """NetworkManager failed, with a message of its own."""


@dataclass(frozen=True)
class Links:
    hotspot: bool
    network: bool  # by cable, or on someone else's Wi-Fi
    joining: bool


def nmcli(*words: str) -> list[str]:
    try:
        done = subprocess.run(
            ["nmcli", "--terse", *words],
            env=os.environ | {"LC_ALL": "C"},  # states are translated
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=LONGEST_S,
            check=False,
        )
    except OSError:
        raise NetworkError("NetworkManager is not installed") from None
    except subprocess.TimeoutExpired:
        raise NetworkError("NetworkManager does not answer") from None
    if done.returncode:
        raise NetworkError(done.stderr.strip().partition("\n")[0].rstrip("."))
    return done.stdout.splitlines()


def links() -> Links:
    lines = nmcli("--fields", "TYPE,STATE,CONNECTION", "device", "status")
    ours = f"wifi:connected:{PROFILE}"
    others = [line for line in lines if line != ours]
    return Links(
        hotspot=ours in lines,
        network=any(line.startswith(("wifi:connected", "ethernet:connected")) for line in others),
        joining=any(line.startswith("wifi:connecting") for line in others),
    )


def knows_a_network() -> bool:
    lines = nmcli("--fields", "TYPE,NAME", "connection", "show")
    wifi = "802-11-wireless:"
    return any(line.startswith(wifi) and line != wifi + PROFILE for line in lines)


def switch(on: bool) -> None:
    nmcli("--wait", "30", "connection", "up" if on else "down", "id", PROFILE)
