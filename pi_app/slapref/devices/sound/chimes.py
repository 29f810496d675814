"""Short tunes that say what kind of call is coming before a word is ready."""

import math
import wave
from array import array
from enum import Enum
from pathlib import Path

RATE = 22_050


class Chime(Enum):
    """A tune, as notes that each have a pitch and a length in seconds."""

    GOOD = ((784, 0.07), (1175, 0.14))
    BAD = ((233, 0.1), (175, 0.16))
    ASK = ((587, 0.09), (0, 0.04), (587, 0.09))
    GO = ((1319, 0.2),)

    def save(self, path: Path) -> None:
        samples = array("h")
        for pitch, seconds in self.value:
            for n in range(round(seconds * RATE)):
                t = n / RATE
                tone = math.sin(math.tau * pitch * t) + 0.3 * math.sin(2 * math.tau * pitch * t)
                samples.append(int(16_000 * tone * min(1, t / 0.003) * (1 - t / seconds) ** 0.7))
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(samples)
