"""Chimes and speaks on threads of its own, so that no call waits for it and it never lags.

espeak-ng or Piper turns each line into a WAV file. Both get their text on standard input.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.disk_space import in_memory
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged
from slapref.devices.sound.chimes import Chime

LONGEST_S = 60  # the way to the hotspot takes 20
ESPEAK = ("espeak-ng", "-v", "en", "-s", "190", "-b", "1", "-z", "--stdin")

PLAYERS = ("aplay", "paplay", "afplay")
BACKLOG = 3
STALE = 6 * SECOND
RINGS_ON = 350 * MS  # in the sound system's buffers, and in the room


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


class Voice:
    def __init__(
        self,
        warn: Callable[[str], None],
        speech: Espeak | Piper | None = None,
        clock: Callable[[], int] = time.monotonic_ns,
    ) -> None:
        self._warn, self._speech, self._clock = warn, speech or Espeak(), clock
        self._player = next(filter(shutil.which, PLAYERS), None)
        self._folder = tempfile.TemporaryDirectory(prefix="slapref-", dir=in_memory())
        for chime in Chime:
            chime.save(Path(self._folder.name, f"{chime.name}.wav"))
        self._lines: deque[tuple[int, str, Future[None] | None]] = deque(maxlen=BACKLOG)
        self._changed = threading.Condition()
        self._playing: dict[subprocess.Popen[bytes], int | None] = {}  # with when a line was due
        self._cut_at = self._sounded_at = -NEVER
        self._closing = False
        self.trouble = ""  # why the last line was not heard
        self._chimer = ThreadPoolExecutor(2)
        self._thread = threading.Thread(target=self._speak_all, daemon=True)
        self._thread.start()

    @property
    def is_heard(self) -> bool:
        return bool(self._playing) or self._clock() - self._sounded_at < RINGS_ON

    def say(self, line: str, chime: Chime | None = None) -> None:
        chiming = self._chimer.submit(self._chime, chime) if chime else None
        with self._changed:
            self._lines.append((self._clock(), line, chiming))
            self._changed.notify()

    def cut(self, at: int) -> None:
        """Stop and drop the lines that were due before a time, since play has moved on."""
        with self._changed:
            self._cut_at = at
            for player, due in self._playing.items():
                if due is not None and due < at:
                    player.terminate()

    def close(self) -> None:
        """Finish speaking the last lines, and stop."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(LONGEST_S / 3)
        self._chimer.shutdown()
        self._speech.close()
        self._folder.cleanup()

    def _chime(self, chime: Chime) -> None:
        if self._player:
            self._play((self._player, Path(self._folder.name, f"{chime.name}.wav")), None)

    def _speak_all(self) -> None:
        """Try to speak every line, so that a speaker that is plugged back in works at once."""
        with logged(NoSoundError):  # so that the first call is quick
            self._speech.spoken("Ready.", Path(self._folder.name))
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines or self._closing)
                if not self._lines:
                    return
                due, line, chiming = self._lines.popleft()
            try:
                if line and self._clock() - due < STALE:
                    self._speak(line, due, chiming)
            except NoSoundError as trouble:
                log.warning("no sound: %s", str(trouble))
                if not self.trouble:
                    self._warn(f"No sound: {trouble} Calls are not spoken.")
                self.trouble = str(trouble)

    def _speak(self, line: str, due: int, chiming: Future[None] | None) -> None:
        if not self._player:  # espeak-ng can play for itself, though not a chime
            return self._play(ESPEAK, due, plain(line))
        sound = self._speech.spoken(line, Path(self._folder.name))
        if chiming:
            chiming.exception()  # a sound card may take only one sound at a time
        return self._play((self._player, sound), due)

    def _play(self, command: Sequence[str | Path], due: int | None, text: str = "") -> None:
        if due is not None and due < self._cut_at:
            return
        pipe = subprocess.PIPE
        try:
            player = subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe)
        except OSError:
            package = "espeak-ng" if command == ESPEAK else "alsa-utils"
            mend = f"Install it with `sudo apt install {package}`."
            raise NoSoundError(f"{command[0]} will not run. {mend}") from None
        with self._changed:
            self._playing[player] = due
        self.cut(self._cut_at)
        try:
            _, complaints = player.communicate(text.encode(), LONGEST_S)
        except subprocess.TimeoutExpired:
            log.warning("%s timed out", command[0])
            player.kill()
            _, complaints = player.communicate()
        with self._changed:
            self._sounded_at = self._clock()
            del self._playing[player]
        # espeak-ng exits with 0 even when it has no device to play on.
        failed = player.returncode or re.search(rb"^error:", complaints, re.MULTILINE)
        if failed and (due is None or due >= self._cut_at):
            raise NoSoundError("there is no speaker to play on. Plug one in.")
        if not failed and due is not None:
            self.trouble = ""
