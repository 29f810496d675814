"""What set-up remembers. Everything that the page may change is checked here."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from slapref.core.errors import BadInputError
from slapref.core.files import home, read_lines, save
from slapref.devices.pads.wiring import MAX_PADS
from slapref.devices.sound import LOUD_DB
from slapref.rules.deal import MOST_HEAD_START_MS, checked
from slapref.rules.games import MAX_NAME, game_called
from slapref.rules.settings import Settings, with_house_rules

FORMAT = 1


@dataclass(frozen=True)
class Player:
    name: str
    pad: int
    say_as: str = ""
    head_start_ms: int = 0


@dataclass(frozen=True)
class Preferences:
    camera: str = ""  # these two are found by themselves if they are left empty
    pads: str = ""
    pins: str = ""
    box: tuple[int, ...] = ()
    players: tuple[Player, ...] = ()  # in playing order, the leader first
    game: str = "slamwich"
    deck: str = ""
    rules: tuple[str, ...] = ()
    view: str = "centre"  # these two are Slam's
    side: str = "bottom"
    shout_db: int = LOUD_DB
    set_up: bool = False


def text(pattern: str) -> Callable[[Any], str]:
    def check(value: Any) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError
        return str(value)

    return check


def whole(value: Any, least: int, most: int) -> int:
    if not isinstance(value, int) or not least <= value <= most:
        raise ValueError
    return value


def box(value: Any) -> tuple[int, ...]:
    least = (0, 0, 16, 16) if value else ()
    return tuple(whole(side, low, 99_999) for side, low in zip(value, least, strict=True))


def players(value: Any) -> tuple[Player, ...]:
    found = [Player(**player) for player in value[: MAX_PADS + 1]]
    names = checked([player.name.strip() for player in found])
    if len({whole(player.pad, 0, MAX_PADS - 1) for player in found}) < len(found):
        raise ValueError
    for player in found:
        text(rf"[^\x00-\x1f]{{0,{MAX_NAME}}}")(player.say_as)
        whole(player.head_start_ms, 0, MOST_HEAD_START_MS)
    return tuple(replace(player, name=name) for player, name in zip(found, names, strict=True))


def rules(value: Any) -> tuple[str, ...]:
    with_house_rules(Settings(), value)
    return tuple(value)


CHECKS: dict[str, Callable[[Any], Any]] = {
    "camera": text(r"|pi|[0-9]{1,2}"),  # never a file's name, since the page can set it
    "pads": text(r"|gpio|pico|usb|keyboard"),
    "pins": text(r"[\w:, -]{0,200}"),
    "box": box,
    "players": players,
    "game": lambda name: game_called(name).name,
    "deck": text(r"[\w '.-]{0,40}"),
    "rules": rules,
    "view": text(r"centre|table"),
    "side": text(r"bottom|left|top|right"),
    "shout_db": lambda level: whole(level, -70, 0),
    "set_up": bool,
}


def changed(preferences: Preferences, changes: dict[str, Any]) -> Preferences:
    for name, value in changes.items():
        try:
            preferences = replace(preferences, **{name: CHECKS[name](value)})
        except (AttributeError, LookupError, TypeError, ValueError):
            raise BadInputError(f"that is no setting for {name[:20]}. Choose again.") from None
    return preferences


def path() -> Path:
    return home() / "settings.json"


def store(preferences: Preferences, names: Collection[str]) -> None:
    """Only the settings in `names`, so that the command line's are not remembered."""
    given = {name: value for name, value in asdict(preferences).items() if name in names}
    kept = asdict(load(lambda _: None))
    save(path(), json.dumps({"format": FORMAT} | kept | given, indent=1).encode())


def load(warn: Callable[[str], None]) -> Preferences:
    if not path().exists():
        return Preferences()
    try:
        stored = json.loads("\n".join(read_lines(path())))
        if not (later := stored["format"] > FORMAT):
            names = (field.name for field in fields(Preferences))
            return changed(Preferences(), {name: stored[name] for name in names if name in stored})
    except (BadInputError, LookupError, TypeError, ValueError, RecursionError):
        later = False
    if later:
        raise BadInputError(f"{path()} is from a later slapref. Upgrade slapref.")
    warn(f"{path()} is damaged, so set-up starts afresh. It is kept as settings.damaged.")
    path().replace(path().with_suffix(".damaged"))
    return Preferences()
