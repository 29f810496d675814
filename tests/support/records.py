"""Matches to make records of, and the ways to tamper with one."""

import hashlib
import json
import zipfile

import numpy as np

from evening import Evening, player
from slapref.core.clock import MS
from slapref.devices.camera.frames import Frame
from slapref.devices.pads.calibration import Calibration, MeasuredPad
from slapref.devices.pads.edges import Edge
from slapref.storage import journal
from slapref.vision import clips
from slapref.vision.messages import Clip

ANA, BEN = 2, 0
PAIR = (player("Ana", ANA), player("Ben", BEN))


class Table(Evening):
    """Its pads are piezos, and ring."""

    piezos = True

    def __init__(self, scratch, start=0, **choices):
        super().__init__(scratch, start, **{"game": "snap", "deck": "", "players": PAIR} | choices)

    def strike(self, pad, ms=0):
        self.pads.edges += [Edge(self.now + round((ms + ring) * MS), pad) for ring in (0, 4, 9)]
        return self

    def hit(self, pad, then=0.4):
        return self.strike(pad).wait(then)

    def note(self, kind, **fields):
        self.host.match.journal.note(kind, json.dumps(fields))
        return self

    def crash(self):
        self.host.match.journal.close()

    def develop(self):
        """Three tiny frames for each call that was filmed. Gives the match's file."""
        for order in self.camera.commands:
            if isinstance(order, Clip):
                times = (order.start, order.end - 300 * MS, order.end)
                frames = [
                    Frame(t, clips.packed(np.full((8, 8, 3), t // MS % 251, np.uint8)))
                    for t in times
                ]
                clips.store(order, frames)
        return journal.find_match("last")


def started(scratch, **choices):
    return Table(scratch, **choices).do("deal").hit(ANA)


def raced(table):
    return table.flip("5C", "5D", then=0.4).strike(ANA, 12).hit(BEN).wait(1).clear()


def disputed(scratch, words="Seen on the film", **choices):
    table = Table(scratch, **choices).do("deal")
    seats = [
        MeasuredPad("Ana", 3, 31.0, 0.1, 9.0),
        MeasuredPad("Ben", 1, 28.0, 0, None, bias_ms=0.4),
    ]
    table.host.match.journal.note(
        "pads", Calibration("gpio", "17,27,22", "2026-01-02", 3, seats).json()
    )
    table.note("event", event="Spring Cup", table=2, game="cup-7", match="m3", title="Final")
    raced(table.note("pad-check", pads=[ANA, BEN]).hit(ANA))
    ana, said = table.match.players[0].name, "Double! Ben takes 2 cards."
    table.note("challenge", t=3.5, id="c1", player=ana, call=said)
    table.note("ruling", t=3.6, challenge="c1", upheld=True, reason=words, by="arbiter")
    table.note("correction", t=3.7, by="steward", reason=words, words=["award", ana])
    table.do("correct", words=["award", ana]).note("weather", sky=words)
    table.do("correct", words=["end"]).host.close()
    return table.develop()


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def entries_of(path):
    return [json.loads(line) for line in parts_of(path)["entries.jsonl"].splitlines()]


def frames_of(path):
    return {name: data for name, data in parts_of(path).items() if name.startswith("frames/")}


def packed(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items() if isinstance(parts, dict) else parts:
            archive.writestr(name, data)
    return path


def rebuilt(path, entries, frames=None):
    """With every hash mended, from the format's description alone."""

    def listed(name, data):
        return f"{hashlib.sha256(data).hexdigest()}  {name}\n".encode()

    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in entries]
    manifest = b"slapref record 1\n"
    manifest += b"".join(listed(f"entry {n}", line) for n, line in enumerate(lines, 1))
    manifest += b"".join(listed(name, data) for name, data in (frames or {}).items())
    ending = {"manifest.txt": manifest, "digest.txt": listed("manifest.txt", manifest)}
    return packed(path, {"entries.jsonl": b"\n".join([*lines, b""])} | (frames or {}) | ending)
