"""Stores what set-up remembers, and finds the devices that it leaves open."""

import json
from collections.abc import Callable, Collection
from importlib.util import find_spec
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import home, read_lines, save
from slapref.devices.camera.kinds import PI
from slapref.devices.pads.kinds import found_kinds
from slapref.protocol.preferences import Preferences

FORMAT = 1


def path() -> Path:
    return home() / "settings.json"


def store(preferences: Preferences, names: Collection[str]) -> None:
    """Store only the settings in `names`, so that the command line's are not remembered."""
    before = load(lambda _: None)
    changes = {name: getattr(preferences, name) for name in names}
    # A deck and rules are stored for the game that they were chosen for.
    kept = before.changed({"game": preferences.game}).model_copy(update=changes)
    kept = kept if "game" in names else kept.changed({"game": before.game})
    stored = kept.model_dump(exclude=None if kept.games else {"games"})
    save(path(), json.dumps({"format": FORMAT} | stored, indent=1).encode())


def load(warn: Callable[[str], None]) -> Preferences:
    if not path().exists():
        return Preferences()
    try:
        stored = json.loads("\n".join(read_lines(path())))
        if stored["format"] <= FORMAT:
            return Preferences().changed(
                {n: stored[n] for n in Preferences.model_fields if n in stored}
            )
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not JSON: {error.msg}"
    except BadInputError as error:
        cause = str(error).removeprefix(f"{path()}: ").split(". ")[0]
    except (LookupError, TypeError, ValueError, RecursionError):
        cause = 'it lacks "format": 1'
    else:
        raise BadInputError(f"{path()} is from a later slapref. Upgrade slapref.")
    warn(f"{path()} is damaged ({cause}), so set-up starts afresh. It is kept as settings.damaged.")
    path().replace(path().with_suffix(".damaged"))
    return Preferences()


def found_devices() -> list[str]:
    return [*([PI] if find_spec("picamera2") else []), *found_kinds()]


def with_found_devices(chosen: Preferences) -> Preferences:
    camera = chosen.camera or (PI if find_spec("picamera2") else "0")
    pads = chosen.pads or ["keyboard", *found_kinds()][-1]
    return chosen.model_copy(update={"camera": camera, "pads": pads})
