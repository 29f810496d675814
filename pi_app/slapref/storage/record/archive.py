"""The record's file: a ZIP of entries and frames, with a manifest of their hashes.

The digest is the hash of the manifest. Every size is checked before anything is unpacked.
"""

import hashlib
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import IO

from slapref.core.errors import BadInputError
from slapref.core.picture_size import pixels_in
from slapref.storage.record.contents import Difference

FORMAT = 1
FRAME = r"frames/-?[0-9]{1,12}/-?[0-9]{1,12}\.jpg"
LINE = re.compile(rf"([0-9a-f]{{64}})  (entry [0-9]{{1,9}}|{FRAME})")
ENTRIES, MANIFEST, DIGEST = "entries.jsonl", "manifest.txt", "digest.txt"
MB = 1_000_000
MOST_BYTES, MOST_TEXT, MOST_FRAME, MOST_LINE = 500 * MB, 32 * MB, 2 * MB, MB
MOST_ENTRIES, MOST_FRAMES = 300_000, 50_000
MOST_PIXELS = 4_000_000  # of a frame, which the browser that shows a report has to decode
MOST_SWELL = 20  # JPEGs hardly shrink, so frames that unpack to more times the file are a bomb
END, END_64, END_SIZE = b"PK\5\6", b"PK\6\7", 22
SEAL_SIZE = 64
UNREADABLE = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError, OSError,
    OverflowError,
)  # fmt: skip


class LaterFormatError(BadInputError):
    pass


class TooBigError(BadInputError):
    pass


def sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Manifest:
    entries: list[str]
    frames: dict[str, str]

    def text(self) -> bytes:
        lines = [f"slapref record {FORMAT}\n"]
        lines += [f"{each}  entry {number}\n" for number, each in enumerate(self.entries, 1)]
        lines += [f"{each}  {name}\n" for name, each in self.frames.items()]
        return "".join(lines).encode()


def check_format(text: bytes) -> None:
    if not (title := re.match(rb"slapref record ([1-9][0-9]{0,5})\n", text)):
        raise BadInputError("its manifest is not slapref's")
    if int(title[1]) > FORMAT:
        raise LaterFormatError(f"it is in format {int(title[1])}, from a later slapref")


def read_manifest(text: bytes) -> Manifest:
    manifest = Manifest([], {})
    for number, line in enumerate(text.decode("ascii", "replace").split("\n")[1:-1], 2):
        if not (found := LINE.fullmatch(line)):
            raise BadInputError(f"line {number} of its manifest is not a hash and a name")
        if found[2].startswith("entry"):
            manifest.entries.append(found[1])
        else:
            manifest.frames[found[2]] = found[1]
    if manifest.text() != text:
        raise BadInputError("its manifest is out of order, or lists something twice")
    return manifest


def first_change(listed: Sequence[object], found: Sequence[object]) -> tuple[int, str] | None:
    """Return where two lists first differ, and the likeliest reason."""
    for at, (wanted, got) in enumerate(zip_longest(listed, found)):
        if wanted == got:
            continue
        if len(found) != len(listed):
            if got is None or (len(found) < len(listed) and got in listed[at:]):
                return at, "is missing"
            if wanted is None or (len(found) > len(listed) and wanted in found[at:]):
                return at, "was added"
        return at, "is out of order" if got in listed[at:] else "was changed"
    return None


def compare(listed: Manifest, found: Manifest) -> Difference | None:
    if change := first_change(listed.entries, found.entries):
        return Difference("entry", f"entry {change[0] + 1} {change[1]}.", change[0] + 1)
    wanted, got = list(listed.frames.items()), list(found.frames.items())
    if change := first_change(wanted, got):
        name = (got if change[1] == "was added" else wanted)[change[0]][0]
        return Difference("frame", f"the frame {name} {change[1]}.", frame=name)
    return None


@dataclass(frozen=True)
class Unpacked:
    lines: list[bytes]
    frames: dict[str, str]  # the hash of each
    manifest: bytes
    digest: bytes
    sealed: bool


def within(amount: int, most: int, what: str) -> None:
    if amount > most:
        raise TooBigError(f"a record's limit is {most:,} {what}")


def checked_hash(frame: bytes) -> str:
    within(pixels_in(frame), MOST_PIXELS, "pixels a frame")
    return sha(frame)


def seal_of(file: IO[bytes]) -> bytes:
    """Return the hash of all before the ZIP's comment, which the comment should hold."""
    left, hasher = file.seek(0, os.SEEK_END) - SEAL_SIZE, hashlib.sha256()
    file.seek(0)
    while left > 0 and (part := file.read(min(left, MB))):
        hasher.update(part)
        left -= len(part)
    return hasher.hexdigest().encode()


def pack(file: IO[bytes], lines: Sequence[bytes], frames: Iterable[tuple[str, bytes]]) -> str:
    """Write a record and return its digest, unless `unpack` would refuse it as too big."""
    manifest = Manifest([sha(line) for line in lines], {})
    try:
        with zipfile.ZipFile(file, "w") as archive:

            def add(name: str, data: bytes, method: int = zipfile.ZIP_DEFLATED) -> None:
                archive.writestr(zipfile.ZipInfo(name), data, method)  # undated, so repeatable

            add(ENTRIES, entries := b"".join(line + b"\n" for line in lines))
            for name, jpeg in frames:
                add(name, jpeg, zipfile.ZIP_STORED)
                manifest.frames[name] = checked_hash(jpeg)
            add(MANIFEST, text := manifest.text())
            add(DIGEST, f"{sha(text)}  {MANIFEST}\n".encode())
            archive.comment = bytes(SEAL_SIZE)
        lines_in(entries)
        check_sizes(archive.infolist(), file.seek(0, os.SEEK_END))
    except TooBigError as error:
        raise BadInputError(f"this match is too big: {error}. Export its script.") from None
    file.write(seal_of(file))
    return sha(text)


def lines_in(text: bytes) -> list[bytes]:
    within(text.count(b"\n"), MOST_ENTRIES, "entries")
    *lines, rest = text.split(b"\n")
    if rest:
        raise BadInputError("its last entry is cut short")
    within(max(map(len, lines), default=0), MOST_LINE, "bytes an entry")
    return lines


def check_sizes(members: list[zipfile.ZipInfo], size: int) -> None:
    frames = [each.file_size for each in members if each.filename.startswith("frames/")]
    within(size, MOST_BYTES, "bytes")
    within(len(frames), MOST_FRAMES, "frames")
    within(max(frames, default=0), MOST_FRAME, "bytes a frame")
    within(sum(frames), min(MOST_BYTES, MOST_SWELL * size), "bytes of frames in a file this size")
    within(max((each.file_size for each in members), default=0), MOST_TEXT, "bytes a part")


def check_end(file: IO[bytes], size: int) -> bool:
    """Check the end record before zipfile trusts it, and return whether a comment follows."""
    file.seek(max(0, size - 70_000))
    tail = file.read()
    at = tail.rfind(END)
    if at < 0 or len(tail) - at < END_SIZE:
        raise BadInputError("it is not a ZIP file, or is cut short")
    if tail[max(0, at - 20) : at].startswith(END_64):
        raise TooBigError(f"a record's limit is {MOST_FRAMES:,} frames, with no ZIP64")
    (directory,) = struct.unpack_from("<I", tail, at + 12)
    within(directory, 120 * MOST_FRAMES, "bytes of ZIP directory")
    return tail[at + END_SIZE - 2 :] != b"\0\0"


def check_names(members: list[zipfile.ZipInfo]) -> None:
    seen = set()
    for member in members:
        name = member.orig_filename
        if name in seen:
            raise BadInputError(f"it holds {name!r} twice")
        if name not in (ENTRIES, MANIFEST, DIGEST) and not re.fullmatch(FRAME, name):
            raise BadInputError(f"it holds {name[:60]!r}, which is no part of a record")
        seen.add(name)


def read(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise BadInputError(f"it has no {name}") from None
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError(f"{name} is packed in an unknown way")
    with archive.open(member) as part:
        return part.read(member.file_size + 1)  # with no count, a false size would not stop it


def frame_hash(archive: zipfile.ZipFile, name: str) -> str:
    try:
        return checked_hash(read(archive, name))
    except UNREADABLE:
        return "damaged"


def unpack(file: IO[bytes]) -> Unpacked:
    within(size := file.seek(0, os.SEEK_END), MOST_BYTES, "bytes")
    commented = check_end(file, size)
    try:
        with zipfile.ZipFile(file) as archive:
            check_sizes(archive.infolist(), size)
            check_format(manifest := read(archive, MANIFEST))
            check_names(archive.infolist())
            within(manifest.count(b"\n"), 1 + MOST_ENTRIES + MOST_FRAMES, "lines of manifest")
            lines, digest = lines_in(read(archive, ENTRIES)), read(archive, DIGEST)
            names = (name for name in archive.namelist() if name.startswith("frames/"))
            frames = {name: frame_hash(archive, name) for name in names}
    except UNREADABLE as error:
        raise BadInputError(f"it cannot be unpacked ({str(error)[:80]!r})") from None
    # Another program may have packed the same contents again, which changes no evidence.
    return Unpacked(lines, frames, manifest, digest, not commented or seal_of(file) == file.read())
