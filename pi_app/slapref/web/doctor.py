"""The doctor's routes. The referee has the camera and the pads, so its word is taken for them."""

import json
import subprocess
import sys
import threading

from fastapi import APIRouter, Request, Response

from slapref.core.errors import BadInputError
from slapref.core.log import logged
from slapref.devices.camera.kinds import NONE
from slapref.protocol.set_up_views import SetUpView
from slapref.system.doctor import findings, report
from slapref.system.doctor.findings import Finding
from slapref.web.auth import download

# In a process of its own, so that the networks do not stay in the page's memory.
COMMAND = (sys.executable, "-m", "slapref", "doctor", "--no-devices", "--json")

router = APIRouter(prefix="/api")


class MachineCheck:
    """Checks the computer. Whoever asks meanwhile, such as a reloaded page, shares the result."""

    def __init__(self) -> None:
        self._lock, self._runs, self._found = threading.Lock(), 0, list[Finding]()

    def findings(self) -> list[Finding]:
        runs = self._runs
        with self._lock:
            if runs == self._runs:
                self._found = self._run()
                self._runs += 1
            return self._found

    def _run(self) -> list[Finding]:
        lines = b""
        with logged(subprocess.TimeoutExpired):
            lines = subprocess.run(COMMAND, capture_output=True, timeout=90, check=False).stdout
        stopped = Finding("doctor", "bad", "it did not finish.", "Run `slapref doctor` to see why.")
        return [Finding(**json.loads(line)) for line in lines.splitlines()] or [stopped]


machine = MachineCheck()


def of_devices(view: SetUpView) -> list[Finding]:
    troubles, camera, pads = view.troubles, view.camera, view.pads
    if view.preferences.camera == NONE:
        found = findings.unchecked_camera(NONE)
    elif "camera" in troubles or not camera:
        found = findings.no_camera(
            troubles.get("camera", "it is not giving frames. Wait a moment.")
        )
    else:
        found = findings.camera(camera.size, camera.fps, camera.lag_ms, camera.advice)
    faults = [*filter(None, [troubles.get("pads")]), *pads.faults]
    return found + findings.pads(pads.kind, pads.calibrated, faults)


@router.get("/doctor")
def examine(request: Request) -> list[Finding]:
    view = request.app.state.view
    if not view or view.match:
        raise BadInputError("the box is busy with a game. Try again afterwards.")
    found = request.app.state.findings = of_devices(view.paired.set_up) + machine.findings()
    return found


@router.get("/doctor/report")
def bug_report(request: Request, pictures: bool = False) -> Response:
    state = request.app.state
    preview = state.scratch / "preview.jpg"
    view = preview.read_bytes() if preview.exists() else b""
    data = report.packed(getattr(state, "findings", []), pictures, view)
    return download("slapref-report.zip", data, "application/zip")
