"""What referees a match: the release, and hashes of the parts that decide a call."""

import hashlib
import inspect
import platform
from functools import cache
from pathlib import Path
from types import ModuleType

from slapref import __version__, notation, referee, rules, vision
from slapref.core import calls, names, observations
from slapref.devices.pads import filter as slap_filter

DECIDE_CALLS = (observations, calls, names, rules, referee, notation, slap_filter)


def sources(module: ModuleType) -> list[Path]:
    path = Path(inspect.getfile(module))
    return sorted(path.parent.rglob("*.py")) if path.stem == "__init__" else [path]


@cache
def rules_hash() -> str:
    """Hash the source that decides calls, since two copies of one release may differ."""
    paths = (path for module in DECIDE_CALLS for path in sources(module))
    return hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()


@cache
def versions() -> dict[str, object]:
    models = sorted(vision.MODELS.iterdir())
    return {
        "release": __version__,
        "python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}",
        "rules": rules_hash(),
        "models": {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in models},
    }
