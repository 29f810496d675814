"""Runs the lookout in a process of its own."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from slapref.core.errors import BadInputError
from slapref.devices.camera.capture import Capture
from slapref.devices.camera.frames import Camera, Frame
from slapref.vision.clips import Darkroom
from slapref.vision.worker import Aim, Lookout, Order, Report

READY, ENDED = "ready", "ended"


def keep_watch(camera: Callable[[], Camera], aim: Aim, pipe: Connection) -> None:
    """The vision process. It says when it is ready, hears the clock's origin, then reports."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the referee ends it

    def frames(capture: Capture) -> Iterator[Frame]:
        for frame in capture:
            while pipe.poll():
                lookout.obey(pipe.recv())
            yield frame

    with suppress(ConnectionError, EOFError), closing(Darkroom()) as darkroom:
        try:
            lookout, opened = Lookout(aim, darkroom), camera()
            gc.freeze()  # or a collection would go through all that was imported, in mid-game
            pipe.send(READY)
            for report in lookout.reports(frames(Capture(opened, pipe.recv()))):
                pipe.send(report)
            pipe.send(ENDED)
            while True:  # the last calls may still want their frames
                lookout.obey(pipe.recv())
        except BadInputError as error:
            pipe.send(error)
    os._exit(0)  # Python's own exit would abort in the thread that is still capturing


class VisionProcess:
    def __init__(self, camera: Callable[[], Camera], aim: Aim) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.ended = False
        self._process = context.Process(target=keep_watch, args=(camera, aim, theirs), daemon=True)
        with closing(theirs):
            self._process.start()

    def wait_until_ready(self) -> None:
        self._receive()

    def send(self, order: Order | int) -> None:
        """The first must be the monotonic time from which frames are counted."""
        with suppress(OSError):  # the next report will say what became of it
            self.pipe.send(order)

    def reports(self) -> Iterator[Report]:
        while not self.ended and self.pipe.poll():
            message = self._receive()
            self.ended = message == ENDED
            if isinstance(message, Report):
                yield message

    def _receive(self) -> Report | str:
        try:
            message: Report | str | BadInputError = self.pipe.recv()
        except (EOFError, ConnectionResetError):
            raise BadInputError("the camera's process stopped. Start the game again.") from None
        if isinstance(message, BadInputError):
            raise message
        return message

    def close(self) -> None:
        self.pipe.close()
        self._process.join(1)
        self._process.kill()
        self._process.join()
