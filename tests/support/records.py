"""Matches to make records of, and the ways to tamper with one."""

import hashlib
import json
import zipfile

import numpy as np

from evening import Evening, player
from slapref.core.clock import MS
from slapref.devices.camera.frames import Frame
from slapref.devices.pads.edges import Edge
from slapref.storage import journal
from slapref.vision import clips
from slapref.vision.messages import Clip

PAIR = (player("Ana", 2), player("Ben", 0))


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
