"""Film simulated games: python -m family HANDS FOLDER --seeds 0-7 --game slamwich."""

import math
from argparse import ArgumentParser
from pathlib import Path

import cv2

from family.game import SLIPS
from family.recording import Recording
from slapref.core.errors import BadInputError
from slapref.rules.games import game_called


def seeds(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> None:
    parser = ArgumentParser(prog="python -m family", description="Film simulated games.")
    parser.add_argument("hands", type=Path, help="a folder of photographs of hands on green")
    parser.add_argument("folder", type=Path, help="where to write the games")
    parser.add_argument("--seeds", type=seeds, default="0-7", help="one, or a range (default: 0-7)")
    parser.add_argument("--game", choices=("slamwich", "ratscrew"), default="slamwich")
    parser.add_argument(
        "--seconds", type=float, default=math.inf, help="stop at a pick-up near this time"
    )
    parser.add_argument("--slips", type=float, default=SLIPS, help="share of plain cards slapped")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        for seed in options.seeds:
            game = game_called(options.game)
            recording = Recording(options.hands, game, seed, options.seconds, options.slips)
            recording.write(options.folder)
            print(options.folder / recording.name, flush=True)
    except BadInputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
