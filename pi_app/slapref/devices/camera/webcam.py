"""Takes frames from a webcam, through OpenCV."""

from collections.abc import Iterator

import cv2

from slapref.core.clock import MS
from slapref.core.errors import BadInputError
from slapref.core.pictures import hushed
from slapref.devices.camera.frames import RATE, SIZE, Frame, capture_time


class Webcam:
    live = True

    def __init__(self, number: int) -> None:
        self._number = number
        with hushed():
            self._video = cv2.VideoCapture(number)
        if not self._video.isOpened():
            raise BadInputError(
                f"there is no webcam {number}. Plug one in and close other programs that use it, "
                "or choose another camera."
            )
        # Uncompressed, most webcams give only 10 frames/s at this size.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._video.set(cv2.CAP_PROP_FPS, RATE)

    def frames(self) -> Iterator[Frame]:
        while self._video.grab():
            t = capture_time(round(self._video.get(cv2.CAP_PROP_POS_MSEC) * MS))
            read, picture = self._video.retrieve()
            if read:
                yield Frame(t, picture)
        raise BadInputError(f"webcam {self._number} stopped. Check its cable.")

    def close(self) -> None:
        self._video.release()
