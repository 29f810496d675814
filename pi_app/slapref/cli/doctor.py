"""The command `doctor`."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from slapref.cli.output import notice, write
from slapref.core.errors import BadInputError
from slapref.host import preferences
from slapref.system.doctor import checks, findings, report
from slapref.system.doctor.findings import failed
from slapref.vision.clips import jpeg

MARKS = {"good": "ok", "doubtful": "check", "bad": "FAULT", "unknown": "-"}


def doctor(options: Namespace) -> None:
    if options.pictures and not options.report:
        raise BadInputError("--pictures are for a report. Give --report too.")
    warnings: list[str] = []
    chosen = preferences.load(warnings.append)
    given = {name: getattr(options, name) for name in ("camera", "pads", "pins")}
    chosen = chosen.model_copy(update={name: value for name, value in given.items() if value})
    found = [failed("settings", warning, "doubtful") for warning in warnings]
    picture = None
    if not options.no_devices:
        chosen = preferences.with_found_devices(chosen)
        seen = findings.unchecked_camera(chosen.camera)
        if not seen:
            seen, picture = checks.camera(chosen.camera, chosen.box or None)
        found += seen + checks.pads(chosen.pads, chosen.pins)
    found += checks.machine("shout=on" in chosen.rules, chosen.speaker)
    for finding in found:
        line = f"{MARKS[finding.state]:5}  {finding.check:10}  {finding.found} {finding.mend}"
        write(json.dumps(asdict(finding)) if options.json else line.rstrip())
    if options.report:
        view = b"" if picture is None else jpeg(picture)
        try:
            options.report.write_bytes(report.packed(found, options.pictures, view))
        except OSError as error:
            raise BadInputError(f"{options.report}: {error.strerror}. Give another file.") from None
        notice(f"Saved {options.report}. It holds the players' names, and the last matches' calls.")
    elif any(finding.state == "bad" for finding in found):
        sys.exit(1)
