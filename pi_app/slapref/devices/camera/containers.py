"""Tells whether a video file is all there, by the lengths that its container states.

The count of frames cannot tell: it includes those that were trimmed away, or is worked out from
the length of the sound.
"""

from pathlib import Path
from typing import BinaryIO

MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
MATROSKA, AVI = b"\x1a\x45\xdf\xa3", b"RIFF"
STREAMS = (b"\x47", b"\0\0\0\0\x47", b"\0\0\1\xba", b"OggS")  # these state no length
UNWRITTEN = bytes(4096)  # how a download ends that was given its room and never finished


def is_whole(path: Path) -> bool:
    """Whether a file is known to be as long as it should be."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(8)
        if start[4:] in MP4_BOXES:
            part_length = box_length
        elif start.startswith(MATROSKA):
            part_length = element_length
        elif start.startswith(AVI):
            part_length = chunk_length
        else:
            return start.startswith(STREAMS)
        end = 0
        while end + 8 <= size:
            file.seek(end)
            end += max(5, part_length(file) or size - end)
        file.seek(max(0, size - len(UNWRITTEN)))
        return end <= size and file.read() != UNWRITTEN


def box_length(file: BinaryIO) -> int:
    """Read the length of an MP4 or QuickTime box. 0 means the rest of the file."""
    length, name = int.from_bytes(file.read(4)), file.read(4)
    if name not in (*MP4_BOXES, b"moof") and not name.isalpha():
        return 0  # some phones append notes of their own
    return int.from_bytes(file.read(8)) if length == 1 else length


def element_length(file: BinaryIO) -> int:
    """Read the length of a Matroska or WebM element, whose first bits say how long that is."""
    header = file.read(12)[4:]
    width = min(8, 9 - header[0].bit_length())
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(header[:width]) & unknown
    return 0 if length == unknown else 4 + width + length


def chunk_length(file: BinaryIO) -> int:
    """Read the length of an AVI chunk."""
    name, length = file.read(4), int.from_bytes(file.read(4), "little")
    return 8 + length if name == AVI else 0
