"""Copies of the desk, a lost database, events as files, and the same command typed again."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from hall import Hall, names
from slapref.cli.desk import import_roster
from slapref.core.errors import BadInputError
from slapref.tournament import backups, event_file, records, recovery, roster, store
from slapref.tournament.desk import Desk


def stopped_in_round_two():
    """Return the event after round 1, having played one more match and lost a player since."""
    hall = Hall(players=8, boxes=4, name="Cup")
    copier = backups.Copier(hall.desk)
    for table in (1, 2, 3, 4):
        copier.look()
        hall.play(table)
    copier.look()
    copied = hall.desk.event
    hall.play(1)
    hall.desk.add_names(["Zoë"])
    copier.look()
    hall.desk.close()
    return copied


def spoil_an_event(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("update matches set body = '{' where number = 1")


DAMAGE = {
    "overwritten": lambda path: path.write_bytes(b"not a database" * 100),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "zeroed inside": lambda path: path.write_bytes(
        path.read_bytes()[:8192].ljust(path.stat().st_size, b"\0")
    ),
    "emptied": lambda path: path.write_bytes(b""),
    "a bad row": spoil_an_event,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_lost_database_is_set_aside_and_the_copy_offered_with_what_it_lacks(damage):
    copied = stopped_in_round_two()
    assert len(backups.copies()) == 2  # at the start, and after round 1
    DAMAGE[damage](store.path())
    damaged = store.path().read_bytes()
    offer = recovery.check()
    assert [p.read_bytes() for p in store.path().parent.glob("damaged-*/*.sqlite")] == [damaged]
    assert offer["copy"]["holds"] == "Cup, 8 players, under way, 4 results"
    assert offer["lacks"] == ["Entered or renamed: Zoë", "Round 2, match 5: P001 1st, P003 2nd"]
    with closing(Desk()) as desk, backups.copying(desk):
        assert not desk.event.players
    assert recovery.check() == offer  # it outlasts a restart
    assert recovery.is_waiting()
    with closing(Desk()) as desk:
        recovery.restore(desk)
        assert desk.event == copied
        assert "P001 1st, P003 2nd" in desk.store.notes(copied.id)[0]["text"]
    assert recovery.check() is None
    assert Desk().event == copied


def test_a_damaged_copy_is_passed_over_and_the_offer_can_be_turned_down():
    stopped_in_round_two()
    store.path().unlink()
    DAMAGE["cut short"](backups.copies()[0])
    offer = recovery.check()
    assert offer["copy"]["holds"].endswith("0 results")
    assert len(offer["lacks"]) == 6
    recovery.decline()
    Desk().close()
    assert recovery.check() is None


def test_a_new_desk_is_not_called_damaged_and_nor_is_a_later_one():
    assert recovery.check() is None
    with closing(Desk()), closing(sqlite3.connect(store.path())) as database:
        database.execute(f"pragma user_version = {store.FORMAT + 1}")
    with pytest.raises(BadInputError, match="later slapref"):
        recovery.check()
    assert store.path().exists()


def test_the_oldest_copies_go_first_and_a_failure_is_told(monkeypatch):
    monkeypatch.setattr(backups, "MOST_COPIES", 3)
    hall = Hall()
    for _ in range(5):
        backups.make_copy()
    assert [path.stem for path in backups.copies()] == ["000005", "000004", "000003"]
    backups.folder().rename(backups.folder().with_name("moved"))
    backups.folder().touch()
    (copier := backups.Copier(hall.desk)).look()
    assert "cannot write" in copier.trouble


def exported(hall):
    game = hall.play(1).game
    records.folder(hall.desk.event.id).mkdir(parents=True, exist_ok=True)
    records.record_path(hall.desk.event.id, game).write_bytes(b"a record")
    event_file.write(hall.desk, hall.desk.event.id, file := io.BytesIO())
    return game, file.getvalue()


def take_in(desk, folder, data, instead=False):
    (path := folder / "cup.slapref-event").write_bytes(data)
    event_file.take_in(desk, path, instead)


def test_another_computer_carries_on_from_an_export(tmp_path, monkeypatch):
    hall = Hall(players=6, cut=2, third_place=False)
    hall.desk.withdraw("P006")
    game, data = exported(hall)
    event, digests, notes = hall.desk.event, store.digests(), hall.desk.store.notes(hall.view["id"])
    monkeypatch.setenv("SLAPREF_HOME", str(tmp_path / "other"))
    hall.restart()
    take_in(hall.desk, tmp_path, data)
    assert (hall.desk.event, store.digests()) == (event, digests)
    assert hall.desk.store.notes(event.id)[1:] == notes
    assert records.record_path(event.id, game).read_bytes() == b"a record"
    assert hall.play_out()["champions"] == ["P001"]
    with pytest.raises(BadInputError, match="at this desk already"):
        take_in(hall.desk, tmp_path, data)
    take_in(hall.desk, tmp_path, data, instead=True)
    assert hall.desk.event == Desk().event == event


@pytest.mark.parametrize(
    "plan",
    [
        {"system": "swiss", "cut": 4, "third_place": True, "rounds": 2},
        {"system": "round-robin", "groups": 2, "cut": 2, "games": 2},
        {"system": "knockout", "seats": 4, "advance": 2},
        {"system": "knockout", "third_place": True, "game": "slam"},
    ],
    ids=str,
)
def test_every_state_of_a_real_event_passes_the_checks_of_an_import(plan):
    hall = Hall(players=15, boxes=1, start=False, **plan)
    for name in names(6):
        hall.desk.set_player(name, division="Under 8")
    hall.desk.check_in(names(14))
    event_file.check_event(hall.desk.event)
    hall.desk.start()
    match = next(match for match in hall.desk.event.matches if match.is_open)
    hall.desk.absent(match.number, hall.desk.event.names(match.players))
    hall.desk.withdraw("P009")
    while hall.due(1):
        hall.play(1)
        event_file.check_event(hall.desk.event)
        assert backups.summary_of(hall.desk.event).count


def test_an_event_of_format_1_is_exported_and_imported(tmp_path):
    store.path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.path())) as database:
        database.executescript(Path(__file__).with_name("desk_format_1.sql").read_text())
    assert recovery.check() is None
    event = (desk := Desk()).event
    event_file.write(desk, event.id, file := io.BytesIO())
    take_in(desk, tmp_path, file.getvalue(), instead=True)
    assert desk.event == event


def rewritten(data, change=lambda _: None, more=()):
    with zipfile.ZipFile(io.BytesIO(data)) as zipped:
        contents = json.loads(zipped.read("event.json"))
    change(contents)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        zipped.writestr("event.json", json.dumps(contents), zipfile.ZIP_DEFLATED)
        for part in more:
            zipped.writestr(*part)
    return file.getvalue()


def test_a_bad_event_file_is_refused_and_changes_nothing(tmp_path):
    game, data = exported(hall := Hall())
    before = hall.desk.event

    def match(**fields):
        return rewritten(data, lambda found: found["event"]["matches"][1].update(fields))

    def event(**fields):
        return rewritten(data, lambda found: found["event"].update(fields))

    packed = (f"records/{game}.slapref", b"0" * 10**6, zipfile.ZIP_DEFLATED)
    for bad, words in (
        (b"", "no event file"),
        (data[:-200], "no event file"),
        (data.replace(b"a record", b"b record"), "damaged"),
        (rewritten(data, lambda found: found.update(format=2)), "later slapref"),
        (rewritten(data, lambda found: found.update(pad="0" * 31_000_000)), "30 MB"),
        (rewritten(data, lambda found: found["sent"][0].update(game="other-1")), "game's id"),
        (rewritten(data, lambda found: found["results"][0].update(body="[]")), "damaged"),
        (rewritten(data, more=[("records/../../x.slapref", b"")]), "record's name"),
        (rewritten(data, more=[packed]), "record's size"),
        (event(id="../up"), "its id"),
        (event(steward_pins=[]), "a PIN"),
        (event(players=[{"name": "Ana"}] * 4), "a name"),
        (event(plan={"seats": 0}), "players at a table"),
        (match(players=[0, 99]), "match 2"),
        (match(places=[1]), "match 2"),
        (match(feeds=[[2, 0]]), "match 2"),
        (match(division="nowhere"), "match 2"),
    ):
        with pytest.raises(BadInputError, match=words):
            take_in(hall.desk, tmp_path, bad, instead=True)
    assert hall.desk.event == Desk().event == before
    assert not list(store.path().parent.glob(".draft*"))


def test_a_deleted_event_leaves_no_name_behind_and_the_others_stay():
    first = Hall(["Ana", "Ben"]).desk
    first.close()
    exported(hall := Hall(["Wilhelmina", "Cy"]))
    with backups.copying(hall.desk):
        pass
    event_file.delete(hall.desk, hall.desk.event)
    assert not hall.desk.event.players
    files = [path for path in store.path().parent.rglob("*") if path.is_file()]
    assert not [path for path in files if b"Wilhelmina" in path.read_bytes()]
    assert not [path for path in files if path.suffix == ".slapref"]
    assert recovery.last_good_copy()[1] == first.event
    event_file.reopen(hall.desk, first.event.id)
    assert Desk().event == first.event


def test_the_same_roster_again_changes_nothing_before_the_start_or_after_the_end(capsys):
    def restart(text=b"Name\nAna\nBen\nCy\n"):
        import_roster(desk := Desk(), Path("cup.csv"), roster.read(text))
        return desk

    desk = restart()
    desk.withdraw("Cy")
    desk.rename("Ben", "Benjamin")
    desk.check_in(["Ana", "Benjamin"])
    assert restart().event == desk.event
    desk.start()
    desk.decide(1, [1, 2], "From the slip")
    assert desk.event.over
    finished = desk.event
    assert restart().event == finished
    assert "press New event" in capsys.readouterr().err

    desk = restart(b"Name\nDee\nEva\n")
    assert desk.event.id != finished.id
    desk.check_in(["Dee"])
    desk = restart(b"Name\nDee\nEva\nFlo\n")
    assert [player.here for player in desk.event.players] == [True, False, False]
    event_file.reopen(desk, finished.id)
    desk.decide(1, [2, 1], "The slip was misread")
    assert Desk().event.match(1).places == (2, 1)
