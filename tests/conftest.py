import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(os.environ.get("SLAPREF_SHARED") or Path(__file__).parents[2] / "shared")
# These start first, so that no core is left to finish one of them alone.
LONGEST = (
    "test_page",
    "test_properties",
    "test_shared",
    "test_play",
    "test_recovery",
    "test_slam_camera",
    "test_pico_pio",
    "test_cards",
    "test_whole_event",
    "test_page_slam",
    "test_desk_page",
    "test_doctor",
)

# As `slapref` sets them, but before a test imports numpy or OpenCV.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Run the tests that are asked for by a mark one at a time, since some need an idle machine."""
    return None if config.option.markexpr.startswith("not ") else 0


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(LONGEST)))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SLAPREF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "games").is_dir():
        pytest.skip("needs the outside test data: set SLAPREF_SHARED to its folder")
    return SHARED


@pytest.fixture(scope="session")
def program():
    def find(name):
        return shutil.which(name) or pytest.skip(f"needs the program {name}")

    return find


@pytest.fixture
def slapref(capfd):
    """Runs the command in this process."""
    from commands import Result
    from slapref.cli.main import main

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="module")
def chromium(program):
    from playwright.sync_api import sync_playwright

    from browsing import QUIET

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def browser(chromium):
    """Chromium, whose pages are closed afterwards so that none goes on calling its old port."""
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def spoken(tmp_path, monkeypatch):
    """Stands in for espeak-ng and the speaker. Gives all that was said so far."""
    folder, log = tmp_path / "bin", tmp_path / "spoken"
    folder.mkdir()
    for name, body in (("espeak-ng", f"cat >>'{log}'; echo >>'{log}'"), ("aplay", "")):
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return log.read_text
