"""Turns a line into a WAV file: by espeak-ng, Piper, or the voice of Windows or macOS.

Each gets its text on standard input, so a name is only ever text.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from slapref.core.errors import BadInputError
from slapref.core.log import logged

LONGEST_S = 60  # the way to the hotspot takes 20
ESPEAK = ("espeak-ng", "-v", "en", "-s", "190", "-b", "1", "-z", "--stdin")
SAY = ("say", "--file-format=WAVE", "--data-format=LEI16@22050", "-o")
POWERSHELL = (
    "powershell", "-NoProfile", "-NonInteractive", "-Command",
    "Add-Type -AssemblyName System.Speech; $n = 0;"
    "$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$lines = New-Object IO.StreamReader([Console]::OpenStandardInput());"
    "while ($null -ne ($line = $lines.ReadLine())) { $name = [string]($n += 1) + '.wav';"
    "$voice.SetOutputToWaveFile([IO.Path]::GetFullPath($name)); $voice.Speak($line);"
    "$voice.SetOutputToNull(); [Console]::WriteLine($name) }",
)  # fmt: skip
BY_THE_PAGE = "Let the page speak, under Sound."


class NoSoundError(Exception):
    """Nothing can be said aloud. The message says what is missing."""


def plain(line: str) -> str:
    """Return a line as it may be spoken."""
    text = re.sub(r"[\[\]\x00-\x1f]", " ", line)  # both take [[ ]] for phonemes
    return re.sub(r"stop\W*thief", "thief", text, flags=re.I)  # that is for players to shout


class Speech(Protocol):
    def spoken(self, line: str, folder: Path) -> Path: ...

    def close(self) -> None: ...


class ProgramEachLine:
    """Runs a program for each line. Its last argument is the file to write."""

    def __init__(self, command: Sequence[str], mend: str) -> None:
        self._command, self._mend = command, mend

    def spoken(self, line: str, folder: Path) -> Path:
        path, text = folder / "line.wav", plain(line).encode()
        command = (*self._command, str(path))
        try:
            subprocess.run(command, input=text, capture_output=True, timeout=LONGEST_S, check=True)
        except (OSError, subprocess.SubprocessError) as error:
            fault = "is missing" if isinstance(error, FileNotFoundError) else "does not work"
            raise NoSoundError(f"{command[0]} {fault}. {self._mend}") from None
        return path

    def close(self) -> None:
        pass


class RunningProgram:
    """Keeps a program running that is slow to start. It prints the name of each file it writes."""

    def __init__(self, command: Sequence[str], stopped: str) -> None:
        self._command, self._stopped = command, stopped
        self._program: subprocess.Popen[bytes] | None = None
        self._last: Path | None = None

    def spoken(self, line: str, folder: Path) -> Path:
        with logged(OSError):
            program = self._program = self._program or subprocess.Popen(
                self._command, cwd=folder, bufsize=0,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            )  # fmt: skip
            assert program.stdin
            assert program.stdout
            if self._last:
                self._last.unlink(missing_ok=True)
            program.stdin.write(plain(line).encode() + b"\n")
            for said in program.stdout:
                if name := re.search(rb"(\d+\.wav)\s*$", said):
                    self._last = folder / name[1].decode()
                    return self._last
        raise NoSoundError(self._stopped)

    def close(self) -> None:
        if self._program:
            self._program.kill()
            self._program.communicate()


def usual_speech() -> Speech:
    if sys.platform == "win32":
        return RunningProgram(POWERSHELL, f"Windows' voice does not work. {BY_THE_PAGE}")
    if sys.platform == "darwin":
        return ProgramEachLine(SAY, BY_THE_PAGE)
    return ProgramEachLine((*ESPEAK, "-w"), "Install it with `sudo apt install espeak-ng`.")


def piper(model: Path) -> Speech:
    program = shutil.which("piper", path=Path(sys.executable).parent) or shutil.which("piper")
    if not program:
        raise BadInputError("--voice needs Piper. Run `pip install piper-tts`.")
    if not model.is_file() or not Path(f"{model}.json").is_file():
        raise BadInputError(f"{model}: give a Piper voice's .onnx, with its .onnx.json beside it.")
    command = (os.path.abspath(program), "--model", str(model.absolute()), "--output_dir", ".")
    return RunningProgram(command, "Piper stopped. Check the voice's files, or leave out --voice.")
