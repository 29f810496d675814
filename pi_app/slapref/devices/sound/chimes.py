"""Short tunes that say what kind of call is coming before a word is ready."""

import wave
from enum import Enum
from pathlib import Path

import numpy as np

RATE = 22_050


class Chime(Enum):
    """Each note is a pitch and a length in seconds."""

    GOOD = ((784, 0.07), (1175, 0.14))
    BAD = ((233, 0.1), (175, 0.16))
    ASK = ((587, 0.09), (0, 0.04), (587, 0.09))
    GO = ((1319, 0.2),)

    def save(self, path: Path) -> None:
        notes = []
        for pitch, seconds in self.value:
            t = np.arange(round(seconds * RATE)) / RATE
            tone = np.sin(2 * np.pi * pitch * t) + 0.3 * np.sin(4 * np.pi * pitch * t)
            notes.append(tone * np.minimum(1, t / 0.003) * (1 - t / seconds) ** 0.7)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.concatenate(notes) * 16_000).astype("<i2").tobytes())
