"""Keeps room on the disk for matches, which are small, at the cost of pictures, which are not."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from slapref.core.files import home

RESERVE_MB = 16  # enough for an evening's journals
SPARE_MB = 100  # with less free than this, no more pictures are kept


def free_mb(path: Path | None = None) -> float:
    path = path or home()
    return (
        shutil.disk_usage(next(p for p in (path, *path.absolute().parents) if p.exists())).free
        / 1e6
    )


def has_spare_space(path: Path) -> bool:
    return free_mb(path) > SPARE_MB


def keep_reserve() -> None:
    """A file that holds nothing, to be given up when something else has filled the disk."""
    reserve = home() / "reserve"
    with suppress(OSError, AttributeError):  # macOS cannot do it
        if not reserve.exists() and free_mb() > 2 * RESERVE_MB:
            with reserve.open("wb") as file:
                os.posix_fallocate(file.fileno(), 0, RESERVE_MB * 1_000_000)


def picture_folders(matches: Path) -> list[Path]:
    """The oldest match's is first."""
    folders = (folder for folder in matches.glob("*.frames") if folder.stem.isdecimal())
    return sorted(folders, key=lambda folder: int(folder.stem))


def free_some_space() -> None:
    """Gives up the reserve or, once that has gone, the oldest match's pictures."""
    with suppress(OSError):
        if free_mb() > 1:
            return
        if (reserve := home() / "reserve").exists():
            reserve.unlink()
            return
        for oldest in picture_folders(home() / "matches")[:1]:
            shutil.rmtree(oldest)


def in_memory() -> str | None:
    """For scratch files, to spare an SD card and to work when it is full."""
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
