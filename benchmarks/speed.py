"""Measures each speed and memory goal, beside a baseline. It fails if one is missed."""

import argparse
import compileall
import os
import sys
import tempfile
from collections.abc import Callable, Iterable

import cv2

import slapref
import watching
import whole_table
from figures import Figure
from slapref.cli.demo import taught_deck


def main() -> None:
    parts: dict[str, Callable[[], Iterable[Figure]]] = {
        "watching": watching.figures,
        "start": whole_table.start,
        "resume": lambda: whole_table.long_match(5_000),
        "delays": lambda: whole_table.delays(options.races),
        "covered": lambda: whole_table.delays(options.races, covered=True),
        "baseline": lambda: whole_table.delays(options.races // 5, baseline=True),
        "memory": lambda: whole_table.evening(options.games),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    parser.add_argument("--races", type=int, default=100)
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    compileall.compile_dir(slapref.__path__[0], quiet=1)  # as installing does
    missed = False
    with tempfile.TemporaryDirectory() as os.environ["SLAPREF_HOME"]:
        taught_deck()
        for part in options.only:
            print(f"-- {part}, at a load of {os.getloadavg()[0]:.1f}", flush=True)
            for figure in parts[part]():
                print(figure, flush=True)
                missed |= figure.missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
