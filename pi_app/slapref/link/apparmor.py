"""Notices that AppArmor keeps Mosquitto from its files, as on Ubuntu from 25.04."""

import re
import shlex
import subprocess
from pathlib import Path

from slapref.core.errors import BadInputError
from slapref.core.files import save

PROFILE = Path("/etc/apparmor.d/mosquitto")


def allowing(folder: Path) -> str:
    """Return the command with which an administrator lets Mosquitto read one folder."""
    literal = re.sub(r'[\\"*?\[\]{}^@]', r"\\\g<0>", str(folder.resolve()))
    rule = shlex.quote(f'"{literal}/*" r,')
    local = PROFILE.parent / "local" / PROFILE.name
    return f"echo {rule} | sudo tee -a {local} && sudo apparmor_parser -r {PROFILE}"


def check(mosquitto: str, folder: Path) -> None:
    """Refuse, with the mend, if Mosquitto may not read a folder. Only root can ask AppArmor."""
    if not PROFILE.exists():
        return
    trial = folder / "trial.conf"
    save(trial, b"no_such_setting\n")  # so that it stops either way
    tried = subprocess.run([mosquitto, "-c", trial], capture_output=True, check=False)
    trial.unlink()
    if b"Unable to open config file" in tried.stdout + tried.stderr:
        raise BadInputError(
            f"AppArmor keeps Mosquitto from reading {folder}. "
            f"Run `{allowing(folder)}`, and try again."
        )
