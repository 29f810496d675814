"""Checks a record: its hashes, then its calls and slaps, then its digest against one kept apart."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from slapref import __version__
from slapref.core.calls import FILMED
from slapref.core.errors import BadInputError
from slapref.core.names import is_shown
from slapref.storage.journal import LOST, what_is_missing
from slapref.storage.record import archive, backing, replaying
from slapref.storage.record.archive import Manifest, Unpacked, sha
from slapref.storage.record.contents import MISSHAPEN, Difference, folder_of
from slapref.storage.record.played import Played, named, played_in
from slapref.storage.versions import rules_hash

MOST_NOTES = 20

Digests = dict[str, str]  # by game


@dataclass
class Verdict:
    digest: str | None = None  # only once it is known to cover the contents
    difference: Difference | None = None
    other_rules: bool = False  # which may be all that the difference comes from
    matches: str | None = None  # "given" or "desk"
    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def word(self) -> str:
        if not self.difference:
            return "sound"
        return "other-rules" if self.other_rules else "differs"

    def fields(self) -> dict[str, object]:
        return {
            "verdict": self.word,
            "sound": not self.difference,
            "digest": self.digest,
            "matches": self.matches,
            "difference": self.difference and asdict(self.difference),
            **self.counts,
            "notes": self.notes,
        }

    def lines(self) -> list[str]:
        if self.difference:
            lead = "Ruled differently by this release" if self.other_rules else "Not sound"
            lines = [f"{lead}: {self.difference.message}"]
        else:
            counts = ", ".join(f"{name}: {count:,}" for name, count in self.counts.items())
            lines = [f"Sound. The hashes hold, and the rules make the same calls ({counts})."]
        if self.digest:
            lines.append(f"Digest: {self.digest}")
        if self.matches:
            whose = "kept by the desk" if self.matches == "desk" else "given"
            lines.append(f"That is the digest {whose}.")
        elif not self.difference:
            lines.append("Compare it with the report's or the desk's, or give that with --digest.")
        return [printable(line) for line in lines + [f"Note: {note}" for note in self.notes]]


def printable(text: str) -> str:
    """Replace the characters with which a record's text could steer the terminal."""
    return "".join(letter if is_shown(letter) else "?" for letter in text)


def digest_in(text: str) -> str:
    digest = re.sub(r"^sha-?256:|[\s-]", "", text.strip().casefold())
    if not re.fullmatch(r"[0-9a-f]{16,64}", digest):
        raise BadInputError("--digest takes 64 letters and digits, or the first 16. Copy it again.")
    return digest


def verify(path: Path, digest: str | None = None, kept: Digests | None = None) -> Verdict:
    """Check a record against a digest that is given, or else those that the desk `kept`."""
    given = None if digest is None else digest_in(digest)
    try:
        if path.exists() and not path.is_file():
            raise BadInputError("it is not a file")
        with path.open("rb") as file:
            unpacked = archive.unpack(file)
        return judged(unpacked, given, kept or {})
    except OSError as error:
        message = f"{error.strerror}. Check the file's name."
    except archive.LaterFormatError as error:
        message = f"{error}. Upgrade slapref."
    except archive.TooBigError as error:
        message = f"this is too big: {error}. Give a file that slapref exported."
    except BadInputError as error:
        message = f"this is no match record: {str(error).rstrip('.')}. Export it again."
    except (*MISSHAPEN, AssertionError):  # from the rules, given what no table could have seen
        message = "this is no match record: it cannot be ruled. Export it again."
    raise BadInputError(printable(f"{path}: {message}"))


def judged(unpacked: Unpacked, given: str | None, kept: Digests) -> Verdict:
    digest = sha(unpacked.manifest)
    if unpacked.digest != f"{digest}  {archive.MANIFEST}\n".encode():
        return Verdict(None, Difference("manifest", "the manifest does not match its digest."))
    found = Manifest([sha(line) for line in unpacked.lines], unpacked.frames)
    if difference := archive.compare(archive.read_manifest(unpacked.manifest), found):
        return Verdict(None, difference)
    if not unpacked.sealed:
        message = "the file was changed or damaged, though no entry or frame was."
        return Verdict(digest, Difference("file", message))

    played = played_in(unpacked.lines)
    counts = {"entries": len(played.entries), "calls": len(played.bodies("call"))}
    verdict = Verdict(digest, counts=counts | {"frames": len(unpacked.frames)})
    mismatch = check_digest(verdict, played, given, kept)
    noticed: list[str] = []
    ruled = filter(None, [replaying.first_difference(played), backing.unbacked(played, noticed)])
    misruled = min(ruled, key=lambda each: each.entry or 0, default=None)
    verdict.difference = loss(played) or misruled or stray_frame(played, unpacked) or mismatch
    if mismatch and mismatch is not verdict.difference:
        verdict.notes.append(f"Also, {mismatch.message}")
    if played.other_rules and not mismatch:
        verdict.other_rules = bool(misruled) and verdict.difference is misruled
        verdict.notes.append(about_rules(played.other_rules, verdict))
    verdict.notes += noticed[:MOST_NOTES]
    if len(noticed) > MOST_NOTES:
        verdict.notes.append(f"There are {len(noticed) - MOST_NOTES:,} more such notes.")
    return verdict


def about_rules(used: str, verdict: Verdict) -> str:
    both = f"It says that {used} refereed it, and this is {named(__version__, rules_hash())}."
    if not verdict.other_rules:
        return f"{both} So the calls were compared, but not their wording."
    if verdict.matches:
        return f"{both} The record is unaltered: the rules have changed since. Its calls stand."
    return f"{both} The rules may have changed since. Verify it with that release, or by --digest."


def loss(played: Played) -> Difference | None:
    if not (lost := next((entry for entry in played.entries if entry.kind == LOST), None)):
        return None
    missing = what_is_missing((entry.kind, entry.body) for entry in played.entries)
    return Difference("entry", f"it is incomplete. {missing}", lost.number)


def stray_frame(played: Played, unpacked: Unpacked) -> Difference | None:
    filmed = {folder_of(call["t"]) for call in played.bodies("call") if call["call"] in FILMED}
    for name in unpacked.frames:
        if name.rpartition("/")[0] not in filmed:
            return Difference("frame", f"the frame {name} belongs to no call.", frame=name)
    return None


def check_digest(
    verdict: Verdict, played: Played, given: str | None, kept: Digests
) -> Difference | None:
    digest = verdict.digest or ""
    if given:
        if not digest.startswith(given):
            return Difference("digest", f"its digest is not the one given, {given}.")
        verdict.matches = "given"
        return None
    game = str(played.first("event").get("game"))
    if game in kept and kept[game] != digest:
        return Difference("digest", f"its digest is not the one that the desk kept, {kept[game]}.")
    if digest in kept.values():
        verdict.matches = "desk"
    elif kept:
        verdict.notes.append("The desk on this computer has no digest for this game.")
    return None
