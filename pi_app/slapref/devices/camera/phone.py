"""A phone as the camera. If it is turned, locked or out of reach, it stops as if unplugged."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import cv2
import numpy as np

from slapref.core.clock import SECOND, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.core.pictures import hushed
from slapref.devices.camera import relay
from slapref.devices.camera.frames import SILENT_S, Frame
from slapref.devices.camera.relay import PhoneFrame

FIRST_FRAME = 20 * SECOND
MISSING = "no phone is sending pictures. Scan the camera's code with one."
STOPPED = "the phone stopped sending pictures. Wake it, and leave it lying still."


class PhoneCamera:
    live = True

    def __init__(self) -> None:
        relay.address()  # so that it is refused at once where there is no page

    def frames(self) -> Iterator[Frame]:
        sent = self._sent()
        if not (first := next(sent, None)):
            raise BadInputError(MISSING)
        shape = None
        for frame in chain([first], sent):
            if frame.run != first.run or not frame.jpeg:
                break
            with hushed():
                picture = cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR)
            if picture is None:
                log.warning("a phone's frame is damaged")
            elif picture.shape != (shape := shape or picture.shape):
                break
            else:
                yield Frame(frame.t, picture)
        raise BadInputError(STOPPED)

    def _sent(self) -> Iterator[PhoneFrame]:
        """Yield frames until none has come for some time."""
        until, begun = monotonic_ns() + FIRST_FRAME, False
        while monotonic_ns() < until:
            # The page's process may still be starting, or be started again.
            with suppress(OSError, EOFError), relay.connect() as page:
                while monotonic_ns() < until:
                    page.send(True)
                    if (frame := page.recv()) and (begun := begun or bool(frame.jpeg)):
                        yield frame
                        until = monotonic_ns() + SILENT_S * SECOND
            time.sleep(0.1)

    def close(self) -> None:
        pass
