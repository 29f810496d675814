"""The hash of every entry and frame, in order. The digest is the hash of this list."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from slapref.core.errors import BadInputError
from slapref.storage.record.contents import Difference

FORMAT = 1
FRAME = r"frames/-?[0-9]{1,12}/-?[0-9]{1,12}\.jpg"
LINE = re.compile(rf"([0-9a-f]{{64}})  (entry [0-9]{{1,9}}|{FRAME})")


class LaterFormatError(BadInputError):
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
