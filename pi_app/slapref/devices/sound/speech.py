"""Turns a line into a WAV file: by espeak-ng, Piper, or the voice of Windows or macOS.

Each gets its text on standard input, so a name is only ever text.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from slapref.core.errors import BadInputError
from slapref.core.log import logged

MAKING_S = 20  # for a line, with time to load a Piper voice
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
    # espeak-ng and Piper take [[ ]] for phonemes, and a lone surrogate cannot be encoded.
    text = re.sub(r"[\[\]\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", line)
    return re.sub(r"stop\W*thief", "thief", text, flags=re.I)  # that is for players to shout


class Speech(Protocol):
    def spoken(self, line: str, folder: Path) -> Path: ...

    def close(self) -> None: ...


def best_spoken(speech: Speech, line: str, folder: Path) -> Path | None:
    """Return a line's sound, or None if it has no words. What cannot be said is left out."""
    simpler = unicodedata.normalize("NFKD", line).encode("ascii", "ignore").decode()
    if simpler != line and any(map(str.isalnum, line)):
        with logged(NoSoundError):
            return speech.spoken(line, folder)
    return speech.spoken(simpler, folder) if any(map(str.isalnum, simpler)) else None


class ProgramEachLine:
    """Runs a program for each line. Its last argument is the file to write."""

    def __init__(self, command: Sequence[str], mend: str) -> None:
        self._command, self._mend = command, mend

    def spoken(self, line: str, folder: Path) -> Path:
        path, text = folder / "line.wav", plain(line).encode()
        command = (*self._command, str(path))
        try:
            subprocess.run(command, input=text, capture_output=True, timeout=MAKING_S, check=True)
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
            deadline = threading.Timer(MAKING_S, program.kill)
            deadline.daemon = True
            deadline.start()
            try:
                program.stdin.write(plain(line).encode() + b"\n")
                for said in program.stdout:
                    if name := re.search(rb"(\d+\.wav)\s*$", said):
                        self._last = folder / name[1].decode()
                        return self._last
            finally:
                deadline.cancel()
        self.close()  # the next line starts it again
        raise NoSoundError(self._stopped)

    def close(self) -> None:
        program, self._program = self._program, None
        if program:
            program.kill()
            program.communicate()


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
