"""`./run`, with the real venv and pip, on a small stand-in for slapref that needs no network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """import os, zipfile
def build_editable(folder, *_, **__):
    if os.environ.get("OFFLINE"):
        raise OSError("no network")
    with zipfile.ZipFile(f"{folder}/slapref-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("slapref.pth", os.path.abspath("pi_app"))
        about = "slapref-1.dist-info"
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\\nName: slapref\\nVersion: 1")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(f"{about}/RECORD", "")
    return "slapref-1-py3-none-any.whl"
"""


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def clone(tmp_path):
    clone = tmp_path / "Zoë's games"
    write(clone / "pyproject.toml", PROJECT)
    write(clone / "backend.py", BACKEND)
    for name in ("__init__", "cli/matches", "web/server", "vision/worker"):
        write(clone / f"pi_app/slapref/{name}.py")
    write(clone / "pi_app/slapref/__main__.py", "print('played')")
    shutil.copy(Path(__file__).parents[2] / "run", clone)
    assert "happens once" in plays(clone)
    return clone


def run(clone, **environment):
    """The folder `apt`, beside the clone, stands in for the system's packages."""
    environment |= {"PYTHONPATH": str(clone.parent / "apt"), "PIP_NO_INDEX": "1"}
    command = [sys.executable, clone / "run", "play"]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def plays(clone, **environment):
    done = run(clone, **environment)
    assert (done.returncode, done.stdout) == (0, "played\n"), done.stderr
    assert not (clone / ".venv-before").exists()
    return done.stderr


def test_an_install_through_a_pull_a_new_python_and_picamera2_online_and_off(clone):
    assert plays(clone, OFFLINE="1") == ""
    write(clone / "pyproject.toml", f"{PROJECT}# pulled\n")
    assert "runs as it was" in plays(clone, OFFLINE="1")
    (libraries,) = clone.glob(".venv/lib/python3.*")
    libraries.rename(libraries.with_name("python3.1"))  # as a newer Python finds it
    assert "Python, or this folder, has changed" in plays(clone)
    assert plays(clone) == ""

    def sees_the_system():
        return "include-system-site-packages = true" in (clone / ".venv/pyvenv.cfg").read_text()

    write(clone.parent / "apt/picamera2.py")
    about = "Metadata-Version: 2.1\nName: numpy\nVersion: 2.2.4\n"
    write(clone.parent / "apt/numpy-2.2.4.dist-info/METADATA", about)
    assert "runs as it was" in plays(clone, OFFLINE="1")
    assert not sees_the_system()
    assert "libraries have changed" in plays(clone)
    assert sees_the_system()

    (clone / ".venv").rename(clone / ".venv-before")  # as a power cut would leave it
    (clone / ".venv").mkdir()
    assert plays(clone, OFFLINE="1") == ""

    write(clone / "pyproject.toml", f"{PROJECT}# pulled again\n")
    write(clone / "pi_app/slapref/web/server.py", "import a_new_library")
    failed = run(clone, OFFLINE="1")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "set-up failed. Check the network" in failed.stderr.splitlines()[-1]
