"""Games that `play --record` kept. Put one in tests/recordings, with its calls put right."""

import json
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from test_play import table  # noqa: F401

from commands import verdicts


def test_each_recording_gets_the_calls_that_are_written_beside_it(slapref, table, home, tmp_path):  # noqa: F811
    command = [sys.executable, "-m", "slapref", *map(str, table), "--headless", "--set", "tie_ms=9"]
    subprocess.run([*command, "--record", tmp_path / "kept"], check=True, capture_output=True)
    made = tmp_path / "kept" / "1"
    assert (made / "pads.csv").read_text() == "t,pad\n2.9,2\n2.91,2\n2.923,1\n"
    assert "--set=tie_ms=9" in (made / "game.json").read_text()
    for folder in (made, *Path(__file__).parents[1].glob("recordings/*/")):
        shutil.rmtree(home / "decks", ignore_errors=True)
        (home / "decks").mkdir()
        for deck in folder.glob("*.zip"):
            shutil.copy(deck, home / "decks")
        with chdir(folder):
            lines = slapref(*json.loads(Path("game.json").read_text())["arguments"], "--json").lines
        wanted = verdicts(map(json.loads, (folder / "calls.jsonl").read_text().splitlines()))
        assert wanted
        assert verdicts(lines) == wanted, folder.name
