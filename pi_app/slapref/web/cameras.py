"""The routes for choosing a camera, and for a phone that is one.

A phone posts its frames, since Safari opens no WebSocket with a certificate that it has warned of.
"""

import io
import json
import subprocess
import sys
import threading
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from slapref.core.clock import MS, SECOND, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.devices.browser_clock import BrowserClock
from slapref.devices.camera.kinds import PHONE
from slapref.devices.camera.relay import PhoneFrame, Relay
from slapref.protocol.views import View
from slapref.web.auth import qr_code
from slapref.web.rate import RateLimit
from slapref.web.shells import shell

MOST_BYTES, LONGEST_SIDE, SHORTEST_SIDE = 1_000_000, 1920, 120
MOST_POSTS = 100  # a second
STALE = SECOND  # a frame that took longer to come is dropped
# In a process of its own, so that OpenCV does not stay in the page's memory.
LIST = (sys.executable, "-m", "slapref", "cameras", "--json", "--pictures")

Time = Annotated[float, Query(ge=0, le=1e12, allow_inf_nan=False)]  # in milliseconds

anyone, paired, one_at_a_time = APIRouter(), APIRouter(prefix="/api"), threading.Lock()


class Webcam(TypedDict):
    camera: int
    name: str
    pictured: bool


class Phone:
    """The phone that is the camera. Another takes its place only once it has stopped."""

    def __init__(self) -> None:
        self.relay, self.rate = Relay(), RateLimit(MOST_POSTS)
        self._run, self._clock = -1, BrowserClock()
        self._heard_at = self._last = 0

    def sync(self, run: int, heard: int, theirs: int, arrived: int) -> None:
        if run != self._run:
            if arrived - self._heard_at < STALE:
                raise HTTPException(409, "another phone is the camera. Close its page.")
            self._run, self._clock = run, BrowserClock()
        self._heard_at = arrived
        self._clock.sample(heard, theirs, arrived)

    def take(self, taken: int, jpeg: bytes) -> None:
        now = monotonic_ns()
        t = min(taken + self._clock.offset, now)
        if t > max(self._last, now - STALE):  # or it was overtaken on the way
            self._last = t
            self.relay.put(PhoneFrame(self._run, t, jpeg))

    def end(self, run: int) -> None:
        if run == self._run:
            self._heard_at = 0
            self.relay.put(PhoneFrame(run, monotonic_ns(), b""))


@anyone.get("/camera")
def camera_page() -> Response:
    return shell("slapref camera", "phone_camera", "screens")


@paired.get("/camera.svg")
def camera_code(request: Request) -> Response:
    return qr_code(request, f"/camera#{request.app.state.pairing.key}")


@paired.post("/camera/secure")
async def secure_link(request: Request) -> str:
    """Serve HTTPS too, and return the camera's link there."""
    state = request.app.state
    return f"https://{request.url.hostname}:{state.secure_port()}/camera#{state.pairing.key}"


@paired.post("/camera/frames")
async def post_frame(request: Request, run: int, heard: Time, now: Time, taken: Time = 0) -> float:
    """Take a frame or, with no body, only the phone's time. Return ours, for its next post."""
    arrived, phone = monotonic_ns(), request.app.state.phone
    view: View | None = request.app.state.view
    if not view or not view.paired or view.paired.set_up.preferences.camera != PHONE:
        raise HTTPException(409, "another camera is chosen. Choose the phone, under Devices.")
    if not phone.rate.allows():
        raise HTTPException(429, f"the limit is {MOST_POSTS} frames a second. Send fewer.")
    if jpeg := await body_of(request):
        check(jpeg)
    phone.sync(run, round(heard * MS), round(now * MS), arrived)
    if jpeg:
        phone.take(round(taken * MS), jpeg)
    return monotonic_ns() / MS


@paired.delete("/camera/frames")
async def end_run(request: Request, run: int) -> None:
    request.app.state.phone.end(run)


async def body_of(request: Request) -> bytes:
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > MOST_BYTES:
                raise HTTPException(413, "the limit for a frame is 1 MB. Send a smaller one.")
    except ClientDisconnect:
        raise BadInputError("that frame was cut off. Send another.") from None
    return bytes(body)


def check(jpeg: bytes) -> None:
    """Refuse what is no whole JPEG of a fit size, without decoding it."""
    from PIL.JpegImagePlugin import JpegImageFile

    with logged(OSError, SyntaxError, ValueError):
        sides = JpegImageFile(io.BytesIO(jpeg)).size
        if SHORTEST_SIDE <= min(sides) <= max(sides) <= LONGEST_SIDE and b"\xff\xd9" in jpeg[-64:]:
            return
    raise BadInputError(
        f"that is no frame. Send a JPEG of {SHORTEST_SIDE} to {LONGEST_SIDE} pixels a side."
    )


@paired.get("/cameras")
def webcams(request: Request) -> list[Webcam]:
    folder, lines = request.app.state.scratch / "webcams", b""
    with one_at_a_time, logged(subprocess.TimeoutExpired):
        for old in folder.glob("*.jpg"):
            old.unlink()
        lines = subprocess.run((*LIST, folder), capture_output=True, timeout=60, check=False).stdout
    found = map(json.loads, lines.splitlines())
    return [
        Webcam(
            camera=each["camera"],
            name=each["name"],
            pictured=(folder / f"{each['camera']}.jpg").exists(),
        )
        for each in found
    ]


@paired.get("/cameras/{number}.jpg")
def webcam_picture(request: Request, number: int) -> Response:
    try:
        picture = (request.app.state.scratch / "webcams" / f"{number}.jpg").read_bytes()
    except OSError:
        raise HTTPException(404) from None
    return Response(picture, media_type="image/jpeg")
