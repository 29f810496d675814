"""The kinds of camera that --camera can name. OpenCV is loaded only when one is opened."""

from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.devices.camera.frames import Camera

PI, PHONE, NONE = "pi", "phone", "none"


def is_live(name: str) -> bool:
    return name.casefold() in (PI, PHONE) or name.isdecimal()


def open_camera(name: str) -> Camera:
    from slapref.devices.camera.opencv import VideoFile, Webcam
    from slapref.devices.camera.phone import PhoneCamera
    from slapref.devices.camera.pi_camera import PiCamera

    log.info("opening camera %s", name)
    if name.casefold() == NONE:
        raise BadInputError("this needs a camera. Name one, or a video.")
    if not is_live(name):
        return VideoFile(Path(name))
    if name.isdecimal():
        return Webcam(int(name[:6]))
    return PiCamera() if name.casefold() == PI else PhoneCamera()
