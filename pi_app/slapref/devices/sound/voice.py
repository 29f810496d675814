"""Chimes and speaks on threads of its own, so that no call waits for it and it never lags."""

import re
import shutil
import subprocess
import sys
import tempfile
import threading
import wave
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from slapref.core.clock import MS, NEVER, SECOND, monotonic_ns
from slapref.core.disk_space import in_memory
from slapref.core.log import log, logged
from slapref.devices.sound.chimes import Chime
from slapref.devices.sound.sound_cards import SoundCard, in_order, plugged_in
from slapref.devices.sound.speech import (
    ESPEAK,
    NoSoundError,
    Speech,
    best_spoken,
    plain,
    usual_speech,
)

PLAYERS = ("aplay", "paplay", "afplay")
WINSOUND = "import sys, winsound as w; w.PlaySound(sys.argv[1], w.SND_FILENAME | w.SND_NODEFAULT)"
NO_SPEAKER = "there is no speaker to play on. Plug one in."
BACKLOG = 3
LONGEST_S = 60  # the way to the hotspot takes 20
LOOK_S = 2  # between looks for a speaker that has been plugged in
STALE = 6 * SECOND
RINGS_ON = 350 * MS  # in the sound system's buffers, and in the room


def player_command() -> tuple[str, ...]:
    """Return a command that plays a WAV file. It is a program, so that it can be cut off."""
    if sys.platform == "win32":
        return (sys.executable, "-I", "-S", "-c", WINSOUND)
    return tuple(filter(shutil.which, PLAYERS))[:1]


def at_volume(sound: Path, volume: int) -> Path:
    """Return a WAV file of 16-bit samples, or a quieter copy of it."""
    if volume == 100:
        return sound
    quieter = sound.with_name(f"quiet-{sound.stem.lstrip('0123456789')}.wav")
    with logged(OSError, EOFError, wave.Error):  # it is better loud than unheard
        with wave.open(str(sound)) as loud, wave.open(str(quieter), "wb") as quiet:
            quiet.setparams(loud.getparams()._replace(nframes=0))
            gain, samples = (volume / 100) ** 2, array("h", loud.readframes(loud.getnframes()))
            quiet.writeframes(array("h", [int(gain * sample) for sample in samples]))
        return quieter
    return sound


class Voice:
    def __init__(
        self,
        warn: Callable[[str], None],
        speech: Speech | None = None,
        clock: Callable[[], int] = monotonic_ns,
    ) -> None:
        self._warn, self._speech, self._clock = warn, speech or usual_speech(), clock
        self._player, self.volume = player_command(), 100
        self._folder = tempfile.TemporaryDirectory("", "slapref-", in_memory(), True)
        for chime in Chime:
            chime.save(Path(self._folder.name, f"{chime.name}.wav"))
        self._lines: deque[tuple[int, str, Future[None] | None]] = deque(maxlen=BACKLOG)
        self._changed = threading.Condition()
        self._playing: dict[subprocess.Popen[bytes], int | None] = {}  # with when a line was due
        self._cut_at = self._sounded_at = -NEVER
        self._closing = False
        self.trouble = ""  # why the last line was not heard
        self.sound_cards: list[SoundCard] = []  # that are plugged in
        self.chosen = ""  # the id of the one to try first
        self.in_use: SoundCard | None = None  # where the last sound was played
        self._look()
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

    def hush(self) -> None:
        self.cut(self._clock())

    def close(self) -> None:
        """Finish speaking the last lines, and stop."""
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(LONGEST_S / 3)
        self._chimer.shutdown()
        self._speech.close()
        self._folder.cleanup()

    def _look(self) -> None:
        """List the sound cards, of which only aplay can be told."""
        found = plugged_in() if self._player[:1] == ("aplay",) else []
        if set(found) - set(self.sound_cards):
            log.info("found the sound cards %s", [card.id for card in found])
            self.trouble = ""
        if found != self.sound_cards:
            self.sound_cards, self.in_use = found, None

    def _chime(self, chime: Chime) -> None:
        if self._player:
            self._play(Path(self._folder.name, f"{chime.name}.wav"), None)

    def _speak_all(self) -> None:
        """Try to speak every line, so that a speaker that is plugged back in works at once."""
        with logged(NoSoundError):  # so that the first call is quick
            self._speech.spoken("Ready.", Path(self._folder.name))
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines or self._closing, LOOK_S)
                if self._closing and not self._lines:
                    return
                due, line, chiming = self._lines.popleft() if self._lines else (0, "", None)
            try:
                self._look()
                if line and self._clock() - due < STALE:
                    self._speak(line, due, chiming)
            except NoSoundError as trouble:
                log.warning("no sound: %s", str(trouble))
                if not self.trouble:
                    self._warn(f"No sound: {trouble} Calls are not spoken.")
                self.trouble = str(trouble)

    def _speak(self, line: str, due: int, chiming: Future[None] | None) -> None:
        if not self._player:  # espeak-ng can play for itself, though not a chime
            if not self._run((*ESPEAK, "-a", str(self.volume)), due, plain(line)):
                raise NoSoundError(NO_SPEAKER)
        elif sound := best_spoken(self._speech, line, Path(self._folder.name)):
            if chiming:
                chiming.exception()  # a sound card may take only one sound at a time
            self._play(sound, due)

    def _play(self, sound: Path, due: int | None) -> None:
        """Play a sound on the first card that takes it."""
        sound = at_volume(sound, self.volume)
        for card in in_order(self.sound_cards, self.chosen):
            overlaps, device = bool(self._playing), ("-D", card.device) if card.device else ()
            if self._run((*self._player, *device, sound), due):
                if not self._is_cut(due):
                    self.in_use = card
                return
            if overlaps and card == self.in_use:  # it is only busy with another of our sounds
                return
        self.in_use = None
        raise NoSoundError(NO_SPEAKER)

    def _is_cut(self, due: int | None) -> bool:
        return due is not None and due < self._cut_at

    def _run(self, command: Sequence[str | Path], due: int | None, text: str = "") -> bool:
        """Run a player. Return False if it failed by itself, and not by being cut off."""
        if self._is_cut(due):
            return True
        pipe = subprocess.PIPE
        try:
            player = subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe)
        except OSError:
            package = "espeak-ng" if command[0] == ESPEAK[0] else "alsa-utils"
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
        if not failed and due is not None:
            self.trouble = ""
        return not failed or self._is_cut(due)
