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

from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.storage import journal
from slapref.storage.versions import versions
from slapref.system.doctor.findings import Finding

FORMAT, MATCHES = 1, 3
LOG = ("journalctl", "--unit=slapref", "--lines=500", "--no-pager", "--output=cat")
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
        with suppress(OSError):
            yield str(path.relative_to(home())), path.read_bytes()
    matches = [*journal.stored_matches().values()][-MATCHES:]
    for path in matches:
        try:
            record = journal.read_record(path)
            yield f"matches/{path.stem}.txt", "\n".join(record.lines).encode()
            yield f"matches/{path.stem}.jsonl", "\n".join(map(json.dumps, record.entries)).encode()
        except BadInputError as error:
            yield f"matches/{path.stem}.txt", str(error).encode()
    for path in matches[-1:] * pictures:
        for clip in path.with_suffix(".frames").glob("*.zip"):
            yield f"pictures/{clip.name}", clip.read_bytes()
    with suppress(OSError, subprocess.SubprocessError):
        lines = subprocess.run(LOG, capture_output=True, timeout=10, check=True).stdout.splitlines()
        yield "log.txt", b"\n".join(x for x in lines if not any(s.encode() in x for s in SECRET))


def packed(findings: Sequence[Finding], pictures: bool = False, view: bytes = b"") -> bytes:
    """`view` is a JPEG from the camera."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as report:
        for name, body in (("report.json", about(findings)), *stored(pictures)):
            report.writestr(name, body)
        if pictures and view:
            report.writestr("pictures/camera.jpg", view)
    return data.getvalue()
