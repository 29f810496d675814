"""What a bug report needs, as one zip file. It holds no key, PIN or password."""

import io
import json
import platform
import subprocess
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from slapref.core import log
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.storage import journal
from slapref.storage.versions import versions
from slapref.system.doctor.findings import Finding

FORMAT, MATCHES = 1, 3
SERVICE_LOG = ("journalctl", "--unit=slapref", "--lines=500", "--no-pager", "--output=cat")
SECRET = ("PIN", "/#", "password", "\u2588", "\u2580", "\u2584")  # the last are a QR code's


def about(findings: Sequence[Finding]) -> bytes:
    board = ""
    with suppress(OSError):
        board = Path("/proc/device-tree/model").read_text().strip("\0")
    fields = {"format": FORMAT, **versions(), "system": platform.platform(), "board": board}
    fields["findings"] = [*map(asdict, findings)]
    fields["packages"] = sorted(f"{d.name}=={d.version}" for d in metadata.distributions())
    return json.dumps(fields, indent=1).encode()


def stored(pictures: bool) -> Iterator[tuple[str, bytes]]:
    for path in (home() / "settings.json", *home().glob("pads/*.json")):
        with log.logged(OSError), suppress(FileNotFoundError):
            yield str(path.relative_to(home())), path.read_bytes()
    matches = [*journal.stored_matches().values()][-MATCHES:]
    for path in matches:
        try:
            record = journal.read_match(path)
            yield f"matches/{path.stem}.txt", "\n".join(record.lines).encode()
            yield f"matches/{path.stem}.jsonl", "\n".join(map(json.dumps, record.entries)).encode()
        except BadInputError as error:
            yield f"matches/{path.stem}.txt", str(error).encode()
    for path in matches[-1:] if pictures else ():
        for clip in path.with_suffix(".frames").glob("*.zip"):
            yield f"pictures/{clip.name}", clip.read_bytes()


def logs() -> Iterator[tuple[str, bytes]]:
    """Yield slapref's own log files, and what the installed service printed."""
    for path in sorted(log.folder().glob("*.log*")):
        with log.logged(OSError):
            yield f"logs/{path.name}", path.read_bytes()
    with log.logged(OSError, subprocess.SubprocessError), suppress(FileNotFoundError):
        printed = subprocess.check_output(SERVICE_LOG, stderr=subprocess.DEVNULL, timeout=10)
        lines = (x for x in printed.splitlines() if not any(s.encode() in x for s in SECRET))
        yield "log.txt", b"\n".join(lines)


def packed(findings: Sequence[Finding], pictures: bool = False, view: bytes = b"") -> bytes:
    """Return the report as a zip file. `view` is a JPEG from the camera."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as report:
        for name, body in (("report.json", about(findings)), *stored(pictures), *logs()):
            report.writestr(name, body)
        if pictures and view:
            report.writestr("pictures/camera.jpg", view)
    return data.getvalue()
