"""Parses the command line. A command is imported only to run, since OpenCV is slow to load."""

import argparse
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import NoReturn

from slapref import __version__
from slapref.cli.output import notice
from slapref.core import log
from slapref.core.errors import BadInputError
from slapref.core.files import home
from slapref.core.imports import import_quickly
from slapref.core.network import EVERY_ADDRESS
from slapref.devices.pads.wiring import BUTTON_PIN, BUZZER_PIN, LIGHT_PINS

# The commands that keep a log, and the name of its file.
LOGS = {
    "play": "referee", "demo": "demo", "desk": "desk", "doctor": "doctor",
    "test": "pads", "calibrate": "pads", "flash": "pads",
}  # fmt: skip

FILES = (
    "camera",
    "pads",
    "images",
    "video",
    "record",
    "code",
    "pictures",
)  # options that may name one


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInputError(f"{message}. See `{self.prog} --help`.")


def box(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\s*[0-9]{1,5}(\s*,\s*[0-9]{1,5}){3}\s*", text):
        raise argparse.ArgumentTypeError("give four whole numbers of pixels, X,Y,W,H")
    numbers = tuple(map(int, text.split(",")))
    if min(numbers[2:]) < 16:
        raise argparse.ArgumentTypeError("give a width and a height of at least 16 pixels")
    return numbers


def seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError("give a whole number from 0 up")
    return int(text)


def port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65_535:
        raise argparse.ArgumentTypeError("give a number up to 65535")
    return int(text)


def host(text: str) -> str:
    try:
        return str(IPv4Address(text.strip().casefold().replace("localhost", "127.0.0.1")))
    except ValueError:
        raise argparse.ArgumentTypeError("give an IPv4 address, such as 192.168.1.20") from None


def pin(text: str) -> int:
    if not (number := re.fullmatch(r"\s*(?:gpio)?([0-9]{1,2})\s*", text, re.I)):
        raise argparse.ArgumentTypeError("give BCM pin numbers, such as 5")
    return int(number[1])


def pins(text: str) -> list[int]:
    return [pin(word) for word in text.split(",")]


def british(text: str) -> str:
    return text.casefold().replace("center", "centre")


def parser() -> Parser:
    root = Parser(prog="slapref", description="A referee for slap card games.", allow_abbrev=False)
    root.add_argument("--version", action="version", version=f"slapref {__version__}")
    root.add_argument("--json", action="store_true", help="print JSON Lines and nothing else")
    root.add_argument("--verbose", action="store_true", help="show the log on standard error")
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, module: str, summary: str, group: "argparse._SubParsersAction[Parser]" = commands
    ) -> Parser:
        sub = group.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for flag, what in (("--json", "print JSON Lines"), ("--verbose", "show the log")):
            sub.add_argument(flag, action="store_true", default=argparse.SUPPRESS, help=what)
        sub.set_defaults(module=module, command=name)
        return sub

    demo = command("demo", "demo", "Watch the referee call a game on a simulated table.")
    demo.add_argument("--seed", type=seed, default=1, help="which game is dealt (default: 1)")
    demo.add_argument("--players", help="how many, or their names (default: 3, or 2 for Slam)")
    demo.add_argument("--set-up", action="store_true", help="start at set-up, as a new owner would")
    demo.set_defaults(
        mirrored=False,
        **dict.fromkeys(
            ("deck", "pile", "side", "pins", "lights", "buzzer", "button", "service", "record")
        ),
    )
    play = command("play", "matches", "Referee a game. With no --players, start at the page.")
    play.add_argument("--players", help="in playing order, leader first: Ana,Ben")
    play.add_argument("--camera", help="pi (default), a webcam number, phone, none or a video")
    for flag, form, usual, what in (
        ("--lights", pins, list(LIGHT_PINS), "a light for each seat"),
        ("--buzzer", pin, BUZZER_PIN, "an active buzzer"),
        ("--button", pin, BUTTON_PIN, "a button for start, undo, new game and shutdown"),
    ):
        summary = f"{what}; if no pin is given, on {usual}"
        play.add_argument(flag, type=form, nargs="?", const=usual, metavar="PIN", help=summary)
    play.add_argument(
        "--record", nargs="?", const="", metavar="FOLDER", help="keep each game's video and edges"
    )
    play.add_argument("--service", action="store_true", help="run as the installed box does")
    play.add_argument("--deck", help="default: standard, or the one taught, or print-and-play")
    play.add_argument("--mirrored", action="store_true", help="flip a camera's mirror image")
    play.add_argument(
        "--side",
        type=british,
        choices=("bottom", "left", "top", "right"),
        help="where Slam's first player sits in the picture (default: bottom)",
    )
    for sub in (demo, play):
        sub.set_defaults(record_address=lambda _: None)  # for a second one to be told
        sub.add_argument("--game", help="default: slamwich")
        sub.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE", help="a house rule"
        )
        sub.add_argument(
            "--view", type=british, choices=("centre", "table"), help="what the camera sees of Slam"
        )
        sub.add_argument("--head-start", action="append", default=[], metavar="NAME=MS")
        sub.add_argument(
            "--port", type=port, help="the page's (default: 8420, or any that is free)"
        )
        sub.add_argument("--voice", type=Path, metavar="ONNX", help="a Piper voice to speak with")
        sub.add_argument(
            "--headless", action="store_true", help="no page or sound; recordings hurry"
        )

    doctor = command("doctor", "doctor", "Check the box, and say how to mend what is wrong.")
    for flag in ("--camera", "--pads", "--pins"):
        doctor.add_argument(flag, help="as for play (default: as set up)")
    doctor.add_argument("--no-devices", action="store_true", help="leave camera and pads alone")
    doctor.add_argument(
        "--report", type=Path, nargs="?", const=Path("slapref-report.zip"), metavar="FILE",
        help="save what a bug report needs",
    )  # fmt: skip
    doctor.add_argument("--pictures", action="store_true", help="put pictures in the report")

    cameras = command("cameras", "cards", "List the webcams by name.")
    cameras.add_argument("--pictures", type=Path, metavar="FOLDER", help="save one from each")

    command("replay", "scripts", "Rule on a table script.").add_argument("file", type=Path)
    export = command("export", "scripts", "Print a stored match as a table script.")
    export.add_argument("match", help="its number, or last")
    export.add_argument("--record", type=Path, metavar="FILE", help="write its record instead")
    export.add_argument("--report", type=Path, metavar="FILE", help="write a report to print")
    verify = command("verify", "scripts", "Check a match record, and rule it again.")
    verify.add_argument("file", type=Path)
    verify.add_argument("--digest", help="the one that the desk kept, or the report printed")

    desk = command("desk", "desk", "Run a tournament from the arbiter's page.")
    desk.add_argument("--roster", type=Path, metavar="FILE", help="import players: CSV or xlsx")
    desk.add_argument(
        "--choose",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="how to read the roster, such as name=B or sheet=Players; may be repeated",
    )
    desk.add_argument("--port", type=port, help="the page's (default: 8430, or any that is free)")
    broker = command("broker", "events", "Start Mosquitto for an event with several tables.")
    broker.add_argument("--tables", type=seed, help="how many have a box (default: 8)")
    broker.add_argument("--port", type=port, help="default: 8421")
    broker.add_argument("--address", help="this computer's, on the event's network")
    for sub in (demo, play, desk, broker):
        sub.add_argument(
            "--host",
            type=host,
            default=EVERY_ADDRESS,
            help="the address to listen on (default: all)",
        )
    for sub in (demo, play, desk):
        sub.add_argument("--open", action="store_true", help="open the page in a browser, paired")
    join = command("join", "events", "Make this box a table of an event.")
    join.add_argument("code", nargs="+", help="its code, its ticket file, or: here")
    command("leave", "events", "Take this box out of an event.")

    read = command("read", "cards", "Name the top card in each picture.")
    read.add_argument("images", nargs="+", metavar="IMAGE")
    read.add_argument("--all", action="store_true", help="also name every face-up card")
    watch = command("watch", "cards", "List the flips and pick-ups in a video.")
    watch.add_argument("video", help="a video file; or pi or a webcam number, to watch live")
    for sub in (read, watch):
        sub.add_argument("--deck", default="standard", help="default: standard")
    for sub in (play, watch):
        sub.add_argument("--pile", type=box, metavar="X,Y,W,H", help="watch only these pixels")

    decks = commands.add_parser("deck", help="Teach a deck.", allow_abbrev=False)
    actions = decks.add_subparsers(required=True, metavar="ACTION")
    teach = command("teach", "cards", "Teach a deck from a sub-folder for each kind.", actions)
    teach.add_argument("name")
    teach.add_argument("folder", type=Path)

    pads = commands.add_parser("pads", help="Test, calibrate or flash pads.", allow_abbrev=False)
    actions = pads.add_subparsers(required=True, metavar="ACTION")
    test = command("test", "pads", "Show each hit as it comes.", actions)
    calibrate = command("calibrate", "pads", "Seat the pads, and measure their fairness.", actions)
    calibrate.add_argument("--players", required=True, help="in seating order: Ana,Ben")
    for sub in (play, test, calibrate):
        on_the_page = "tablet, phones, controllers, " if sub is play else ""
        kinds = f"gpio (default), pico, usb, usb-controllers, {on_the_page}keyboard or a recording"
        sub.add_argument("--pads", default="gpio", help=kinds)
        sub.add_argument(
            "--pins", help="the wiring: piezo (default), button, or as in 17,27:button"
        )
    play.set_defaults(pads=None)
    flash = command("flash", "pads", "Install the pad controller on a Pico.", actions)
    flash.add_argument("--port", help="default: the only Pico that is connected")
    return root


def interrupt(*_: object) -> NoReturn:
    raise KeyboardInterrupt


def check_text(options: argparse.Namespace) -> None:
    """Refuse bytes that are no text, except in a file's name, which may be any."""
    for name, value in vars(options).items():
        for word in value if isinstance(value, list) else [value]:
            if isinstance(word, str) and name not in FILES and re.search("[\ud800-\udfff]", word):
                raise BadInputError(
                    f"{word[:40]!a} is not valid text. Type it again, in a terminal that is "
                    "set to UTF-8."
                )


def run(options: argparse.Namespace) -> None:
    name = options.command
    check_text(options)
    if name in ("play", "demo", "doctor"):  # so that their first run is logged from its start
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
    with (
        log.destinations(files=name in LOGS, verbose=options.verbose),
        log.start(LOGS.get(name, name)),
    ):
        getattr(import_quickly(f"slapref.cli.{options.module}"), name)(options)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Or Windows would write a file in a code page, and lose letters of the players' names.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    # The arrays are small: a pool of threads would only spin beside the referee.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    usual = signal.signal(signal.SIGTERM, interrupt)
    try:
        run(parser().parse_args(arguments))
    except BadInputError as error:
        notice(f"slapref: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0
