"""Recordings of real drum pads, as the edges that a pin would see."""

import csv
import wave
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from slapref.core.clock import SECOND

RATE = 8000
SAMPLE = SECOND // RATE


@dataclass(frozen=True)
class Hit:
    file: Path
    channel: int
    peak: int  # the sample

    @property
    def signal(self) -> NDArray[np.float64]:
        return channels(self.file)[self.channel, :]

    @property
    def height(self) -> float:
        return float(self.signal[max(0, self.peak - 80) : self.peak + 80].max())


@cache
def channels(path: Path) -> NDArray[np.float64]:
    with wave.open(str(path)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
        return samples.reshape(-1, sound.getnchannels()).T.astype(np.float64) / 32768


def listed_hits(folder: Path) -> list[Hit]:
    with (folder / "hits.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [Hit(folder / r["file"], int(r["channel"]), int(r["peak_sample"])) for r in rows]


def rises(signal: NDArray[np.float64], threshold: float) -> list[int]:
    """In nanoseconds, along a straight line between samples."""
    before = np.flatnonzero((signal[:-1] <= threshold) & (signal[1:] > threshold))
    part = (threshold - signal[before]) / (signal[before + 1] - signal[before])
    return [int(t) for t in (before + part) * SAMPLE]
