"""The kinds of camera that --camera can name. OpenCV is loaded only when one is opened."""

from pathlib import Path

from slapref.core.log import log
from slapref.devices.camera.frames import Camera


def is_live(name: str) -> bool:
    return name.casefold() == "pi" or name.isdecimal()


def open_camera(name: str) -> Camera:
    from slapref.devices.camera.opencv import VideoFile, Webcam
    from slapref.devices.camera.pi_camera import PiCamera

    log.info("opening camera %s", name)
    if not is_live(name):
        return VideoFile(Path(name))
    return Webcam(int(name[:6])) if name.isdecimal() else PiCamera()
