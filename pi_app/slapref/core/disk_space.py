"""Keeps disk space for matches, which are small, at the cost of pictures, which are not."""

import os
import shutil
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from slapref.core.files import home
from slapref.core.log import log, logged

RESERVE_MB = 16  # enough for an evening's journals
SPARE_MB = 100  # with less free than this, no more pictures are kept


def free_mb(path: Path | None = None) -> float:
    path = path or home()
    existing = next(each for each in (path, *path.absolute().parents) if each.exists())
    return shutil.disk_usage(existing).free / 1e6


def has_spare_space(path: Path) -> bool:
    return free_mb(path) > SPARE_MB


def keep_reserve() -> None:
    """Make a file of zeros, to be deleted when something else has filled the disk."""
    reserve = home() / "reserve"
    with logged(OSError):
        if not reserve.exists() and free_mb() > 2 * RESERVE_MB:
            with reserve.open("wb") as file:
                file.writelines(repeat(bytes(100_000), 10 * RESERVE_MB))


def over_cap(oldest_first: Sequence[Path], most_mb: float) -> list[Path]:
    """Return the oldest of some files or folders, which must go for the rest to fit."""
    used = 0
    for kept, path in enumerate(reversed(oldest_first)):
        used += sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
        if used > most_mb * 1_000_000:
            return [*oldest_first[: len(oldest_first) - kept]]
    return []


def picture_folders(matches: Path) -> list[Path]:
    """Return each match's folder of pictures, oldest first."""
    folders = (folder for folder in matches.glob("*.frames") if folder.stem.isdecimal())
    return sorted(folders, key=lambda folder: int(folder.stem))


def free_some_space() -> None:
    """If the disk is full, delete the reserve or, after that, the oldest match's pictures."""
    with logged(OSError):
        if free_mb() > 1:
            return
        if (reserve := home() / "reserve").exists():
            log.warning("the disk is full: deleting the reserve")
            reserve.unlink()
            return
        for oldest in picture_folders(home() / "matches")[:1]:
            log.warning("the disk is full: deleting %s", oldest.name)
            shutil.rmtree(oldest)


def in_memory() -> str | None:
    """Return a folder in memory for scratch files, which spares an SD card, if there is one."""
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
