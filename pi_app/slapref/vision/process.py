"""The ways to run the vision worker: in its own process, in step with the host, or not at all."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Protocol

from slapref.core.clock import MS, NEVER, DeviceTime
from slapref.core.errors import BadInputError
from slapref.core.log import log, logged, start
from slapref.core.processes import spawn
from slapref.devices.camera.capture import Capture
from slapref.devices.camera.frames import Camera, Frame
from slapref.vision.messages import Report, VisionCommand, WatchConfig

READY, ENDED = "ready", "ended"

OpenCamera = Callable[[], Camera]


class Vision(Protocol):
    ended: bool  # the recording has

    def __init__(self, camera: OpenCamera, config: WatchConfig) -> None: ...

    def wait_until_ready(self) -> None:
        """Wait until the camera is open and the reader loaded."""
        return

    def start(self, origin: int) -> None:
        """Count frames' times from this reading of the monotonic clock."""
        return

    def send(self, command: VisionCommand) -> None: ...

    def reports(self) -> Iterator[Report]: ...

    def pipe(self) -> Connection | None:
        """Return what to wait on for reports, if there is anything."""
        return None

    def close(self) -> None: ...


def run_worker(camera: OpenCamera, config: WatchConfig, pipe: Connection) -> None:
    """Run the vision process: say that it is ready, receive the clock's origin, then report."""
    from slapref.vision.worker import VisionWorker

    def frames(capture: Capture) -> Iterator[Frame]:
        for frame in capture:
            while pipe.poll():
                worker.obey(pipe.recv())
            yield frame

    with start("vision"), suppress(ConnectionError, EOFError):  # the host has gone
        try:
            with closing(VisionWorker(config)) as worker:
                opened = camera()
                gc.freeze()  # or a collection would go through all that was imported, in mid-game
                pipe.send(READY)
                for report in worker.reports(frames(Capture(opened, pipe.recv()))):
                    pipe.send(report)
                pipe.send(ENDED)
                while True:  # the last calls may still want their frames
                    worker.obey(pipe.recv())
        except BadInputError as error:
            pipe.send(error)
    os._exit(0)  # Python's own exit would abort in the thread that is still capturing


class VisionProcess:
    def __init__(self, camera: OpenCamera, config: WatchConfig) -> None:
        self._process, self._pipe = spawn(run_worker, camera, config)
        self.ended = False
        log.info("started the vision process")

    def wait_until_ready(self) -> None:
        self._receive()

    def start(self, origin: int) -> None:
        self.send(origin)

    def send(self, command: VisionCommand | int) -> None:
        with logged(OSError):  # the next report will say what became of it
            self._pipe.send(command)

    def reports(self) -> Iterator[Report]:
        while not self.ended and self._pipe.poll():
            message = self._receive()
            self.ended = message == ENDED
            if isinstance(message, Report):
                yield message

    def _receive(self) -> Report | str:
        try:
            message: Report | str | BadInputError = self._pipe.recv()
        except (EOFError, ConnectionResetError):
            raise BadInputError("the camera's process stopped. Start the game again.") from None
        if isinstance(message, BadInputError):
            raise message
        return message

    def pipe(self) -> Connection:
        return self._pipe

    def close(self) -> None:
        self._pipe.close()
        self._process.join(1)
        self._process.kill()
        self._process.join()


class NoVision(Vision):
    """Stands for no camera, so no call waits for it. It can be a recording's clock `until` then."""

    def __init__(self, *_: object, until: int = NEVER) -> None:
        self.ended, self._t, self._until = False, 0, until

    def send(self, command: VisionCommand) -> None:
        pass

    def reports(self) -> Iterator[Report]:
        self._t, self.ended = self._t + 100 * MS, self._t > self._until
        yield Report(DeviceTime(self._t), [], NEVER)

    def close(self) -> None:
        pass


class VisionInStep(Vision):
    """Reads one frame of a recording each time that it is asked, in this process."""

    def __init__(self, camera: OpenCamera, config: WatchConfig) -> None:
        from slapref.vision.worker import VisionWorker

        self.ended, self._worker, self._camera = False, VisionWorker(config), camera()
        self._reports = self._worker.reports(self._camera.frames())

    def send(self, command: VisionCommand) -> None:
        self._worker.obey(command)

    def reports(self) -> Iterator[Report]:
        if report := next(self._reports, None):
            yield report
        self.ended = not report

    def close(self) -> None:
        self._camera.close()
        self._worker.close()
