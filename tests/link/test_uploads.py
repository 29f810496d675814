"""Records and photo finishes on their way from a table to the desk, and what each end keeps."""

import hashlib
import io
import os
import threading
from base64 import b64encode
from contextlib import closing

import pytest

from brokers import Broker, until
from hall import Hall
from slapref.link import uploads
from slapref.link.endpoints import table_endpoint
from slapref.link.ticket import Ticket
from slapref.link.uploads import Upload, Uploader
from slapref.protocol.messages import (
    MOST_BYTES,
    PART_BYTES,
    Challenge,
    Offer,
    Part,
    Receipt,
)
from slapref.storage import journal
from slapref.storage.record import archive, contents
from slapref.tournament import records
from slapref.tournament.receiving import AT_ONCE, Receiver, receiving

DATA = bytes(range(256)) * 500  # three parts


@pytest.fixture
def hall():
    hall = Hall(players=12, boxes=6)
    hall.games = {table: hall.due(table)[0] for table in hall.boxes}
    return hall


@pytest.fixture
def broker(program):
    program("mosquitto_passwd")
    with closing(Broker(2)) as running:
        yield running


def upload(name, data=DATA, kind="record"):
    return Upload(kind, name, io.BytesIO(data))


def fate_of(receiver, table, file):
    receipt = receiver.answer(table, Part(offer=file.offer))
    while receipt and not receipt.fate:
        receipt = receiver.answer(table, file.part(receipt.at))
    return receipt and receipt.fate


def kept():
    return {path.name: path.read_bytes() for path in records.root().glob("*/*.slapref")}


@pytest.mark.parametrize("way", ["broker", "one box"])
def test_a_record_that_waited_for_the_desk_arrives_once(hall, way, request, tmp_path):
    joined = request.getfixturevalue("broker").tickets[0] if way == "broker" else Ticket()
    (path := tmp_path / f"{hall.games[1].id}.slapref").write_bytes(DATA)
    with closing(Uploader(joined, tmp_path)), receiving(hall.desk):
        until(uploads.receipt_path(path).exists)
        (stored,) = records.root().glob("*/*.slapref")
        first = stored.stat().st_mtime_ns
        uploads.receipt_path(path).unlink()  # as if the desk's last word had been lost
        until(uploads.receipt_path(path).exists)
    assert (kept(), stored.stat().st_mtime_ns) == ({path.name: DATA}, first)


def test_a_table_cannot_send_anothers_files_nor_one_that_is_too_big(hall, broker):
    mine, theirs = hall.games[1], hall.games[2]
    challenge = Challenge(id="c", game=theirs.id, match=theirs.match, player="P002", call="Snap")
    hall.say(2, challenges=(challenge,))
    huge = Offer(kind="record", id=mine.id, size=MOST_BYTES["record"] + 1, sha256="0" * 64)
    endpoint = table_endpoint(broker.tickets[0], "files", "receipts")

    def answer_to(part):
        receipt = until(lambda: endpoint.send(1, part) or endpoint.collect(Receipt).get(1))
        return receipt.fate if receipt.offer == part.offer else answer_to(part)

    with closing(endpoint.transport), receiving(hall.desk) as receiver:
        assert answer_to(upload(theirs.id).part(0)) == "this table was not given that game"
        assert answer_to(Part(offer=huge)) == "it is over the limit of 100 MB"
        assert fate_of(receiver, 1, upload("c", kind="finish")) is None
        assert fate_of(receiver, 2, upload("c", bytes(5_000_001), "finish")).startswith(
            "it is over"
        )
    assert [path.suffix for path in records.root().glob("*/*")] == [".json"]
    assert records.view(hall.desk.event.id, mine.id, "")["verdict"] == "refused"


def test_parts_that_are_repeated_short_or_spoilt_add_nothing(hall):
    receiver, file = Receiver(hall.desk), upload(hall.games[1].id)
    receiver.answer(1, Part(offer=file.offer))
    assert receiver.answer(1, file.part(0)).at == PART_BYTES
    bad = [Part(offer=file.offer, at=PART_BYTES, data=data) for data in ("AAAA", "é", "A")]
    assert not any(receiver.answer(1, part) for part in (file.part(0), *bad))
    assert fate_of(receiver, 1, file) == "stored"
    assert fate_of(Receiver(hall.desk), 1, upload(hall.games[1].id, b"another")) == "stored"
    assert [*kept().values()] == [DATA]


def test_bytes_that_are_not_those_offered_are_not_kept(hall):
    receiver, sha = Receiver(hall.desk), hashlib.sha256(b"ab").hexdigest()
    offer = Offer(kind="record", id=hall.games[1].id, size=2, sha256=sha)
    receiver.answer(1, Part(offer=offer))
    assert "not those" in receiver.answer(1, Part(offer=offer, data=b64encode(b"ba"))).fate
    assert not kept()


def test_records_take_turns_and_a_photo_finish_does_not_wait(hall):
    receiver, game = Receiver(hall.desk), hall.games[6]
    offers = {table: Part(offer=upload(game.id).offer) for table, game in hall.games.items()}
    assert sum(bool(receiver.answer(*each)) for each in offers.items()) == AT_ONCE
    hall.say(6, challenges=(Challenge(id="c", game=game.id, match="m", player="P", call="Snap"),))
    assert fate_of(receiver, 6, upload("c", kind="finish")) == "stored"


def test_a_full_disk_leaves_the_record_at_its_table(hall, monkeypatch):
    monkeypatch.setattr("slapref.tournament.receiving.free_mb", lambda: 50)
    receiver = Receiver(hall.desk)
    assert fate_of(receiver, 1, upload(hall.games[1].id)) is None
    assert "nearly full" in receiver.trouble


def test_no_record_is_refused_while_a_backup_is_on_offer(hall, monkeypatch):
    monkeypatch.setattr("slapref.tournament.recovery.is_waiting", lambda: True)
    assert fate_of(Receiver(hall.desk), 1, upload("in-the-backup")) is None


def test_the_desk_finds_what_is_wrong_with_a_record(hall, slapref, home):
    slapref("demo", "--headless", "--seed", 1, "--game", "snap")
    lines = contents.lines_of(journal.read_match(next(home.rglob("matches/*.sqlite"))))
    receiver, event, digests = Receiver(hall.desk), hall.desk.event.id, {}
    for table in (1, 2):
        about = contents.line_of("event", {"game": hall.games[1].id})
        digests[table] = archive.pack(file := io.BytesIO(), [*lines, about], [])
        fate_of(receiver, table, upload(hall.games[table].id, file.getvalue()))
    fate_of(receiver, 3, upload(hall.games[3].id))

    def found(table, digest=""):
        view = records.view(event, hall.games[table].id, digest or digests.get(table))
        return f"{view['verdict']}: {view['message']}"

    assert (found(1), found(4)) == ("checking: ", "waiting: ")
    receiver.check_records(threading.Event())
    assert found(1) == "sound: "
    assert found(1, "0" * 64) == "differs: its digest is not the one that came with the result."
    assert found(2) == "differs: it is the record of another game."
    assert found(3).startswith("differs: this is no match record")


def aged(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    for age, name in enumerate(names):
        (folder / name).write_bytes(bytes(100))
        os.utime(folder / name, (age, age))


def test_a_table_deletes_first_the_oldest_that_the_desk_has(tmp_path):
    aged(folder := tmp_path / "r", "a.slapref", "b.slapref", "c.slapref", "b.sent", "c.sent")
    uploads.prune(folder, 200)
    assert sorted(path.name for path in folder.iterdir()) == ["a.slapref", "c.sent", "c.slapref"]


def test_the_desk_deletes_the_oldest_and_does_not_take_it_again(hall):
    event, game = hall.desk.event.id, hall.games[1].id
    aged(records.folder(event), f"{game}.slapref", "1.c.finish", "new.slapref")
    records.store_verdict(records.record_path(event, game), "sound", "")
    records.prune(100)
    assert fate_of(Receiver(hall.desk), 1, upload(game)) == "stored"
    assert [*kept()] == ["new.slapref"]
    assert not records.view(event, game, "")["kept"]
