"""`read`, `watch`, `cameras` and `deck teach`. The first two always print JSON Lines."""

import json
from argparse import Namespace
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import cv2

from slapref.cli.output import notice, reader_has_gone, write
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.core.files import save
from slapref.core.log import logged
from slapref.devices.camera.kinds import is_live, open_camera
from slapref.devices.camera.opencv import Webcam, webcams
from slapref.rules.decks import role_in_words
from slapref.storage import past_decks
from slapref.vision.advice import SURE
from slapref.vision.clips import PREVIEW_PX, jpeg, shrunk
from slapref.vision.decks import catalog, deck_file, folders
from slapref.vision.read.reading import load_picture, read_picture
from slapref.vision.read.spread import read_spread
from slapref.vision.track.decoder import PileEvent
from slapref.vision.track.watcher import Watcher

SIDES = ("top", "right", "bottom", "left")
WARMING_UP = 10  # frames, while a webcam finds its exposure
UNMIRROR = "Turn off the camera's mirroring, or play with --mirrored."


def read(options: Namespace) -> None:
    """Print each picture's top card. A bad picture does not stop the others."""
    reader, troubles = deck_file.open_reader(options.deck, one_deck=False), []
    for name in options.images:
        try:
            picture = load_picture(Path(name))
        except BadInputError as error:
            troubles.append(error)
            continue
        top = read_picture(picture, reader)
        line: dict[str, Any] = {"file": name, "card": top.card}
        line["confidence"] = round(top.confidence, 3)
        if options.all:
            line["cards"] = [reading.card for reading in read_spread(picture, reader)]
        write(json.dumps(line))
        if (
            not top.card
            and (flipped := read_picture(cv2.flip(picture, 1), reader)).confidence > SURE
        ):
            notice(f"{name} looks mirrored: flipped, it is {flipped.card}. {UNMIRROR}")
    if troubles:
        more = f" {len(troubles) - 1} more could not be opened." if len(troubles) > 1 else ""
        raise BadInputError(f"{troubles[0]}{more}")


def event_line(event: PileEvent, start: int) -> str:
    fields: dict[str, Any] = {"t": round((event.t - start) / SECOND, 3), "event": event.event}
    if event.event in ("flip", "card"):
        fields |= {"card": event.card, "confidence": round(event.confidence, 3)}
    if event.event == "flip":
        fields["side"] = None if event.bearing is None else SIDES[round(event.bearing / 90) % 4]
    return json.dumps(fields)


def watch(options: Namespace) -> None:
    watcher, start = Watcher(deck_file.open_reader(options.deck), options.pile), None
    with closing(open_camera(options.video)) as camera:
        for frame in camera.frames():
            start = frame.t if start is None else start
            for event in watcher.see(frame):
                write(event_line(event, start))
            if reader_has_gone.is_set() and is_live(options.video):
                return
    for event in watcher.finish():
        write(event_line(event, start or 0))


def cameras(options: Namespace) -> None:
    found = webcams()
    for number, name in found.items():
        if options.pictures:
            with logged(BadInputError), closing(Webcam(number)) as camera:  # it may be in use
                settled = next(islice(camera.frames(), WARMING_UP, None))
                save(options.pictures / f"{number}.jpg", jpeg(shrunk(settled.picture, PREVIEW_PX)))
        write(json.dumps({"camera": number, "name": name}) if options.json else f"{number}  {name}")
    if not found:
        notice("No webcam is connected. Plug one in, or use a phone: --camera phone.")


def teach(options: Namespace) -> None:
    name, found = catalog.deck_path(options.name).stem, folders.pictures_in(options.folder)
    past_decks.keep(name)
    deck_file.teach(name, found.pictures)
    counts = Counter(sorted(kind for kind, _ in found.pictures))
    roles = {kind: role_in_words(kind) for kind in counts}
    for path, why in found.passed_over.items():
        notice(f"Passed over {path}: {why}")
    if options.json:
        taught = {"deck": options.name, "kinds": list(counts), "pictures": counts.total()}
        passed_over = list(map(str, found.passed_over))
        write(json.dumps(taught | {"roles": roles, "passed_over": passed_over}))
        return
    write(f"Taught {options.name} from {counts.total()} pictures: {', '.join(counts)}.")
    for folder, kind in found.kinds.items():
        write(f"  {folder}: {roles[kind]}")
