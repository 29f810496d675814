"""Match records: every real match verifies, and no altered one does."""

import json
import random
import sqlite3
import struct
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from commands import Result
from records import (
    ANA,
    BEN,
    Table,
    entries_of,
    frames_of,
    packed,
    parts_of,
    rebuilt,
    started,
)
from slapref import __version__
from slapref.cli.main import main
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.storage import journal, record
from slapref.storage.record import archive
from slapref.storage.record.verifying import verify
from slapref.tournament import store
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.server import application

FORMAT_1 = Path(__file__).with_name("format-1.slapref")  # as released: it must verify for ever
FORMAT_1_DIGEST = "3d2461913925f2231d01c4221b67845c3a0d93e5abc8e0d50a9a1cb1fa6963bf"


@pytest.fixture
def other(tmp_path):
    return tmp_path / "other.slapref"


@pytest.fixture
def slapref(capfd):
    def run(*arguments):
        capfd.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capfd.readouterr())

    return run


def verdict_on_last(path):
    record.write(journal.find_match("last"), path)
    return verify(path)


def place(entries, kind, words=""):
    return next(n for n, e in enumerate(entries) if e[0] == kind and words in json.dumps(e[1]))


def test_a_record_is_repeatable_and_verifies_on_another_computer(
    slapref, small, other, monkeypatch, tmp_path
):
    (written,) = slapref("export", "last", "--record", other, "--json").lines
    assert other.read_bytes() == small.read_bytes()
    monkeypatch.setenv("SLAPREF_HOME", str(tmp_path / "elsewhere"))
    (verdict,) = slapref("verify", other, "--json", "--digest", written["digest"].upper()).lines
    assert (verdict["verdict"], verdict["matches"], verdict["notes"]) == ("sound", "given", [])
    assert (verdict["digest"], verdict["frames"]) == (written["digest"], 6)
    assert slapref("verify", other).out.startswith("Sound.")
    assert not (tmp_path / "elsewhere").exists()


def test_it_holds_what_refereed_the_match_and_entries_of_any_kind(small):
    bodies = dict(entries_of(small))
    assert bodies["versions"]["release"] == __version__
    assert set(bodies["versions"]["models"]) >= {"face", "finder", "index"}
    assert bodies["pads"]["seats"][1]["bias_ms"] == 0.4
    assert bodies["weather"] == {"sky": "Seen on the film"}


def test_a_record_in_format_1_verifies():
    verdict = verify(FORMAT_1, FORMAT_1_DIGEST)
    assert (verdict.word, verdict.matches) == ("sound", "given")


def tamperings(items, changed, added):
    for at, item in enumerate(items):
        before, after = items[:at], items[at + 1 :]
        yield at, "was changed", [*before, changed(item), *after]
        yield at, "is missing", before + after
        yield at, "was added", [*before, added, item, *after]
        if after:
            yield at, "is out of order", [*before, after[0], item, *after[1:]]
    yield len(items), "was added", [*items, added]


def test_every_entry_that_is_touched_is_named(small, other):
    parts = parts_of(small)
    lines = parts["entries.jsonl"].splitlines(keepends=True)
    assert len(lines) > 20
    for at, how, altered in tamperings(lines, b" ".__add__, b'["seen","9 wait"]\n'):
        found = verify(packed(other, parts | {"entries.jsonl": b"".join(altered)})).difference
        assert (found.entry, found.message) == (at + 1, f"entry {at + 1} {how}.")


def test_every_frame_that_is_touched_is_named(small, other):
    frames, added = list(frames_of(small).items()), ("frames/1/1.jpg", b"new")
    rest = {name: data for name, data in parts_of(small).items() if name not in dict(frames)}
    for at, how, altered in tamperings(frames, lambda f: (f[0], f[1] + b"x"), added):
        name = (added if how == "was added" else frames[at])[0]
        found = verify(packed(other, rest | dict(altered))).difference
        assert (found.frame, found.message) == (name, f"the frame {name} {how}.")


def test_the_same_contents_in_another_zip_are_the_same_record(small, other):
    assert verify(packed(other, parts_of(small)), verify(small).digest).word == "sound"


def test_a_manifest_mended_to_fit_is_named(small, other):
    mended = parts_of(rebuilt(other, entries_of(small)[:-1], frames_of(small)))
    old = {"digest.txt": parts_of(small)["digest.txt"]}
    assert verify(packed(other, mended | old)).difference.what == "manifest"


def outcome(path):
    try:
        return verify(path).word
    except BadInputError as error:
        return "refused" if str(error).isprintable() else error


def test_no_damaged_copy_passes_or_crashes(small, other):
    data, dice, outcomes = small.read_bytes(), random.Random(1), set()
    places = [*dice.sample(range(len(data)), 600), *range(len(data) - 90, len(data))]
    copies = [data[:n] + bytes([data[n] ^ 1 << dice.randrange(8)]) + data[n + 1 :] for n in places]
    copies += [data[:n] for n in places[:40]] + [data + b"\0", b"\0" + data, data + data, b""]
    copies += [dice.randbytes(n) + data[-86:] * (n % 2) for n in range(1, 2000, 37)]
    for copy in copies:
        other.write_bytes(copy)
        outcomes.add(outcome(other))
    assert outcomes == {"differs", "refused"}


def test_nonsense_with_good_hashes_is_judged_or_refused(small, other):
    entries, outcomes = entries_of(small), set()
    for at, (kind, body) in enumerate(entries):
        for junk in (None, -1e300, "\x1b[2J\ud800", [[1, 2]], {}):
            fields = [body | {name: junk} for name in body] if isinstance(body, dict) else []
            for wrong in [junk, *fields[:: 1 + at % 2]]:
                rebuilt(other, [*entries[:at], [kind, wrong], *entries[at + 1 :]])
                outcomes.add(outcome(other))
    assert outcomes == {"sound", "differs", "refused"}


def test_one_rebuilt_whole_passes_alone_but_not_against_the_digest(slapref, small, other):
    digest, entries = verify(small).digest, entries_of(small)
    entries[place(entries, "ruling")][1]["upheld"] = False
    rebuilt(other, entries, frames_of(small))
    assert slapref("verify", other).status == 0
    given = slapref("verify", other, "--digest", digest[:16])
    assert (given.status, "not the one given" in given.out) == (1, True)

    with (desk := store.Store()).transaction():
        desk.put_result("cup-7", 2, "{}", "cup", digest, True, "counted")
    assert slapref("verify", small, "--json").lines[0]["matches"] == "desk"
    kept = slapref("verify", other, "--json")
    assert (kept.status, json.loads(kept.out)["difference"]["what"]) == (1, "digest")
    del entries[place(entries, "event")]
    (verdict,) = slapref("verify", rebuilt(other, entries), "--json").lines
    assert "has no digest for this game" in verdict["notes"][0]


def test_a_forger_who_mends_only_the_hashes_is_caught_by_the_rules(small, other):
    entries = entries_of(small)
    for at, (kind, body) in enumerate(entries):
        if kind in ("call", "state"):
            lie = {"player": "Cy"} if kind == "call" else {"pile": 9}
            altered = [*entries[:at], [kind, body | lie], *entries[at + 1 :]]
            found = verify(rebuilt(other, altered)).difference
            assert (found.what, found.entry) == (kind, at + 1)
            assert verify(rebuilt(other, entries[:at] + entries[at + 1 :])).difference.what == kind
            assert verify(rebuilt(other, entries[: at + 1] + entries[at:])).word == "differs"
    at = place(entries, "seen", "5D")
    entries[at][1] = entries[at][1].replace("5D", "6D")
    message = verify(rebuilt(other, entries)).difference.message
    assert 'a call that the rules do not make: {"t": 1.2, "call": "pile"' in message


def test_a_frame_of_no_call_is_named(small, other):
    found = verify(rebuilt(other, entries_of(small), {"frames/7/7.jpg": b"x"})).difference
    assert found.message == "the frame frames/7/7.jpg belongs to no call."


def with_edges(entries, change):
    return [[k, [e for row in b for e in change(*row)] if k == "edges" else b] for k, b in entries]


def test_a_slap_with_no_edge_behind_it_is_named(small, other):
    entries = with_edges(entries_of(small), lambda t, pad, on: [[t, pad, on]] * (pad != BEN))
    found = verify(rebuilt(other, entries)).difference
    assert (found.what, found.entry) == ("slap", place(entries, "seen", "slap Ben") + 1)
    bare = verify(rebuilt(other, [entry for entry in entries if entry[0] != "edges"]))
    assert bare.notes == ["It holds no raw edges, so nothing backs its slaps (2)."]


def test_an_edge_that_would_have_won_is_pointed_out(small, other):
    entries = entries_of(small)
    entries.insert(place(entries, "edges"), ["edges", [[SECOND, ANA, 1]]])
    assert "Ana's pad fired at 1.0000 s" in verify(rebuilt(other, entries)).notes[0]


def test_slaps_that_counted_late_are_sound_and_noted(tmp_path, other):
    table = started(tmp_path).flip("5C", "5D")
    table.pads.stalled = True
    table.hit(BEN).wait(7).pads.stalled = False
    table.wait(2).flip("9C").strike(ANA, -300).wait(2).host.close()  # as a key on the page may be
    verdict = verdict_on_last(other)
    assert verdict.word == "sound"
    assert [note.split(" counted ")[1][:4] for note in verdict.notes] == ["7400", "300."]


@pytest.mark.parametrize(("loss", "note"), [("flood", "after a flood"), ("crash", "cut off")])
def test_edges_that_were_never_stored_are_no_forgery(tmp_path, other, monkeypatch, loss, note):
    table = started(tmp_path).flip("5C", "5D")
    if loss == "flood":
        monkeypatch.setattr("slapref.storage.journal.MOST_EDGES", 3)
        monkeypatch.setattr("slapref.storage.record.backing.MOST_EDGES", 3)
    else:
        monkeypatch.setattr(table.host.match, "_store_edges", lambda edges: None)
    table.hit(BEN, then=0.02).crash()
    verdict = verdict_on_last(other)
    assert (verdict.word, note in verdict.notes[0]) == ("sound", True)


def test_other_rules_are_not_called_forgery(slapref, small, other):
    entries = entries_of(small)
    entries[place(entries, "versions")][1]["release"] = "0.0.9"
    entries[place(entries, "call")][1]["said"] = "Worded another way."
    assert verify(rebuilt(other, entries)).word == "sound"
    entries[place(entries, "call")][1]["cards"] = 3
    digest = verify(rebuilt(other, entries)).digest
    told = slapref("verify", other, "--digest", digest)
    assert (told.status, told.out.startswith("Ruled differently by this release")) == (1, True)
    assert "slapref 0.0.9" in told.out
    assert "unaltered" in told.out
    assert verify(other, verify(small).digest).word == "differs"


def play_at_random(scratch, game, seed, moves=60):
    """With stalls, corrections, stops and crashes at awkward moments."""
    dice, slam = random.Random(seed), game == "slam"
    rules = dice.choice([(), ("tie=ask", "tie_ms=30"), ("tie=slap-off", "limit_s=20")])
    choices = {"game": game, "rules": () if slam else rules}
    table = started(scratch, **choices).wait(1)
    fixes = ["undo", "undo", "award Ana", "give Ben Ana 2", "card 5H", "dismiss", "pause", "resume"]
    fixes += ["out Ana", "out Ben", "stuck"] if slam else ["change 1 5S", "remove 2", "forgive Ben"]
    for _ in range(moves):
        card, then = dice.choice(["4C", "5D", "5S", "6H", "JC", None]), dice.choice([0.02, 0.1, 1])
        move = dice.choices(range(6), [10, 7, 3, 1, 1, 1])[0]
        if move == 0:
            table.lay(card, dice.randrange(1 + slam), dice.choice([0, 1, None]), then)
        elif move == 1:
            for pad in dice.sample([ANA, BEN], dice.randint(1, 2)):
                table.strike(pad, dice.uniform(0, 40))
            table.wait(then)
        elif move == 2:
            table.do("correct", words=dice.choice(fixes).split())
        elif move == 3:
            table.clear()
        elif move == 4:
            if table.camera.stalled or table.pads.stalled:
                table.camera.stalled = table.pads.stalled = False
            else:
                dice.choice([table.camera, table.pads]).stalled = True
        else:
            dice.choice([table.crash, table.host.close])()
            table = Table(scratch, dice.randrange(99) * SECOND, **choices).do("resume")
            if not table.match:
                return
            table.do("correct", words=["resume"])
    dice.choice([table.crash, table.host.close])()


@pytest.mark.parametrize("game", ["snap", "ratscrew", "slam"])
def test_every_real_match_is_sound(tmp_path, other, game):
    kinds = []
    for seed in range(12):
        play_at_random(tmp_path, game, seed)
        assert verdict_on_last(other).difference is None, seed
        kinds += [kind for kind, _ in entries_of(other)]
    assert kinds.count("versions") > kinds.count("match") + 5  # some were resumed
    assert kinds.count("call") > 100


def test_a_match_stopped_during_a_slap_and_resumed(tmp_path, other):
    started(tmp_path).flip("5C").hit(BEN, then=0.02).host.close()
    Table(tmp_path).do("resume").host.close()
    assert verdict_on_last(other).word == "sound"
    assert '"slip-slap"' in json.dumps(entries_of(other))


def test_a_headless_match_has_edges_and_frames(slapref, other):
    assert slapref("demo", "--headless", "--game", "snap", "--set", "limit_s=12").status == 0
    verdict, entries = verdict_on_last(other), entries_of(other)
    assert (verdict.word, verdict.notes, verdict.counts["frames"] > 10) == ("sound", [], True)
    sooner = with_edges(entries, lambda t, pad, on: [[t - 1, pad, on]])
    assert verify(rebuilt(other, sooner)).difference.what == "slap"


def test_a_match_from_before_versions_were_stored(small, other):
    with closing(sqlite3.connect(journal.find_match("last"))) as database, database:
        older = "SELECT kind, body FROM entry WHERE kind NOT IN ('versions', 'edges', 'table')"
        entries = database.execute(older).fetchall()
        database.execute("DELETE FROM entry")  # a gap in the numbers would be a loss
        database.executemany("INSERT INTO entry (kind, body) VALUES (?, ?)", entries)
    assert verdict_on_last(other).word == "sound"
    assert __version__ in record.report(journal.find_match("last"))


def false_size(path, parts):
    data = packed(path, parts | {"entries.jsonl": bytes(archive.MOST_TEXT + 1)}).read_bytes()
    path.write_bytes(data.replace(struct.pack("<I", archive.MOST_TEXT + 1), struct.pack("<I", 9)))


def sparse(path, _):
    with path.open("wb") as file:
        file.truncate(archive.MOST_BYTES + 1)


def with_entry(*lines):
    def make(path, parts):
        rebuilt(path, [parts["entries.jsonl"].splitlines()[0], *lines])

    return make


def with_parts(more):
    return lambda path, parts: packed(path, [*parts.items(), *more])


def replacing(name, data):
    return lambda path, parts: packed(path, parts | {name: data()})


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("make", "words"),
    [
        (sparse, "too big"),
        (false_size, "cannot be unpacked"),
        (replacing("entries.jsonl", lambda: bytes(archive.MOST_TEXT + 1)), "too big"),
        (replacing("entries.jsonl", lambda: b"\n" * 400_000), "300,000 entries"),
        (replacing("manifest.txt", lambda: b"slapref record 2\n"), "Upgrade"),
        (with_parts((f"frames/1/{n}.jpg", bytes(10**6)) for n in range(9)), "bytes of frames"),
        (with_parts((f"{n}".zfill(60_000), b"") for n in range(101)), "ZIP directory"),
        (with_parts([("entries.jsonl", b"")]), "twice"),
        (with_parts([("../up\n", b"")]), "no part of a record"),
        (with_entry(b"[" * 100_000), "entry 2"),
        (with_entry(b'["x",' + b"[" * 50 + b"]" * 51), "entry 2"),
        (with_entry(b'["ruling",{"upheld":true,"upheld":false}]'), "entry 2"),
        (with_entry(b'["x",NaN]'), "entry 2"),
        (with_entry(["seen", "1 slap Nobody"]), "entry 2: there is no player"),
        (with_entry(*[["seen", "1 slap Ana"]] * 2_000), "in one race"),
        (with_entry(*[["versions", {"release": "1"}]] * 201), "sittings"),
        (lambda path, _: path.mkdir(), "not a file"),
        (lambda path, _: None, "No such file"),
        (lambda path, _: zipfile.ZipFile(path, "w").close(), "no manifest.txt"),
    ],
)
def test_a_malformed_or_huge_record_is_refused(slapref, other, make, words):
    make(other, parts_of(FORMAT_1))
    result = slapref("verify", other, "--json")
    assert result.refused(other, words)
    assert not result.out


def test_bad_arguments_and_nothing_half_written(slapref, small, monkeypatch, tmp_path):
    match, before = journal.find_match("last"), small.read_bytes()
    assert slapref("verify", small, "--digest", "abc").refused("--digest")
    assert slapref("export", "last", "--record", tmp_path).refused("not a file")
    assert slapref("export", "last", "--record", small / "x").refused("cannot write")
    assert slapref("export", "last", "--report", match).refused("a stored match")
    monkeypatch.setattr(archive, "MOST_FRAMES", 2)
    assert slapref("export", "last", "--record", small).refused("too big")
    with closing(sqlite3.connect(match)) as database, database:
        database.execute("UPDATE entry SET body = '{' WHERE kind = 'call'")
    assert slapref("export", "last", "--report", small).refused("damaged")
    assert small.read_bytes() == before
    assert not list(tmp_path.glob(".*"))


def test_the_page_offers_both_once_paired(small, tmp_path):
    here = "http://localhost:8420"
    app = application(Live(print), Pairing("ab" * 16, "123456"), tmp_path, here)
    with TestClient(app, here, headers={"origin": here}) as client:
        assert client.get("/api/matches/1/record").status_code == 401
        client.post("/pair", content="123456")
        assert client.get("/api/matches/1/record").content == small.read_bytes()
        report = client.get("/api/matches/1/report")
        assert verify(small).digest in report.text
        assert report.headers["content-disposition"] == 'attachment; filename="match-1.html"'
        assert client.get("/api/matches/2/record").status_code == 400
