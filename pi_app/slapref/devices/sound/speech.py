"""Turns a line into a WAV file, with espeak-ng or Piper. Both get their text on standard input."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from slapref.core.errors import BadInputError

LONGEST_S = 60  # the way to the hotspot takes 20
ESPEAK = ("espeak-ng", "-v", "en", "-s", "190", "-b", "1", "-z", "--stdin")


class NoSoundError(Exception):
    """Nothing can be said aloud. The message says what is missing."""


def plain(line: str) -> str:
    """Return a line as it may be spoken."""
    text = re.sub(r"[\[\]\x00-\x1f]", " ", line)  # both take [[ ]] for phonemes
    return re.sub(r"stop\W*thief", "thief", text, flags=re.I)  # that is for players to shout


class Espeak:
    def spoken(self, line: str, folder: Path) -> Path:
        path = folder / "line.wav"
        command = (*ESPEAK, "-w", path)
        try:
            subprocess.run(
                command,
                input=plain(line).encode(),
                capture_output=True,
                timeout=LONGEST_S,
                check=True,
            )
        except FileNotFoundError:
            raise NoSoundError(
                "espeak-ng is missing. Install it with `sudo apt install espeak-ng`."
            ) from None
        except (OSError, subprocess.SubprocessError):
            raise NoSoundError("espeak-ng does not work. Install it again.") from None
        return path

    def close(self) -> None:
        pass


class Piper:
    """Speaks through one Piper process, kept running since a voice takes seconds to load."""

    def __init__(self, model: Path) -> None:
        program = shutil.which("piper", path=Path(sys.executable).parent) or shutil.which("piper")
        if not program:
            raise BadInputError("--voice needs Piper. Run `pip install piper-tts`.")
        if not model.is_file() or not Path(f"{model}.json").is_file():
            raise BadInputError(
                f"{model}: give a Piper voice's .onnx, with its .onnx.json beside it."
            )
        self._command = [program, "--model", str(model.absolute())]
        self._piper: subprocess.Popen[bytes] | None = None
        self._last: Path | None = None

    def spoken(self, line: str, folder: Path) -> Path:
        piper = self._piper = self._piper or subprocess.Popen(
            [*self._command, "--output_dir", str(folder)],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0,
        )  # fmt: skip
        assert piper.stdin
        assert piper.stdout
        if self._last:
            self._last.unlink(missing_ok=True)
        if piper.poll() is None:
            piper.stdin.write(plain(line).encode() + b"\n")
        for said in piper.stdout:
            if name := re.search(rb"(\d+\.wav)\s*$", said):
                self._last = folder / name[1].decode()
                return self._last
        raise NoSoundError("Piper stopped. Check the voice's files, or leave out --voice.")

    def close(self) -> None:
        if self._piper:
            self._piper.kill()
            self._piper.communicate()
