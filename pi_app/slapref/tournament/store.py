"""The desk's database. What a transaction wrote is on the disk when it ends."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Row

from slapref.core.errors import BadInputError
from slapref.core.files import home, unwritable

MOST_STRAYS = 500  # results kept from one table, in one event, for games that were not its own
FORMAT_1 = """
create table events (id text primary key, at real not null, body text not null);
create table matches (event text, number integer, body text not null, primary key (event, number));
create table sent (game text primary key, event text, box integer, title text, players text);
create table results (
    game text, box integer, body text, event text, digest text, own integer, fate text, at real,
    primary key (game, box, body)
);
create table notes (event text, at real, text text);
"""
FORMAT_2 = """
alter table notes add column kind text not null default 'ruling';
create table rosters (event text, digest text, primary key (event, digest));
"""
MIGRATIONS = (FORMAT_1, FORMAT_2)  # each makes its format from the one before
FORMAT = len(MIGRATIONS)
EVENT_TABLES = ("matches", "sent", "results", "notes", "rosters")  # each has a column `event`


def path() -> Path:
    return home() / "desk" / "events.sqlite"


def unreadable(error: Exception) -> BadInputError:
    return BadInputError(f"{path()} cannot be read ({error}). Start `slapref desk` to mend it.")


def format_of(database: sqlite3.Connection) -> int:
    found: int = database.execute("pragma user_version").fetchone()[0]
    if found > FORMAT:
        raise BadInputError(f"{path()} was written by a later slapref. Upgrade this one.")
    return found


def migrate(database: sqlite3.Connection) -> None:
    if steps := "".join(MIGRATIONS[format_of(database) :]):
        database.executescript(f"begin; {steps} pragma user_version = {FORMAT}; commit;")


def drop_event(database: sqlite3.Connection, event: str) -> None:
    database.execute("delete from events where id = ?", (event,))
    for table in EVENT_TABLES:
        database.execute(f"delete from {table} where event = ?", (event,))


def digests() -> dict[str, str]:
    """Return, by game id, the first digest to come from the table that the game was sent to."""
    try:
        if not path().exists():
            return {}
        with closing(sqlite3.connect(path())) as database:
            query = "select game, digest from results where own and digest > '' order by rowid desc"
            return dict(database.execute(query)) if format_of(database) else {}
    except (OSError, sqlite3.Error) as error:
        raise unreadable(error) from None


class Store:
    """A connection to the database, for one thread at a time."""

    def __init__(self) -> None:
        try:
            path().parent.mkdir(0o700, parents=True, exist_ok=True)  # it holds the PINs
        except OSError as error:
            raise unwritable(path().parent, error) from None
        try:
            self._database = sqlite3.connect(path(), check_same_thread=False)
            format_of(self._database)
            self._database.executescript("pragma journal_mode = wal; pragma synchronous = full")
            migrate(self._database)
        except sqlite3.Error as error:
            raise unreadable(error) from None
        self._database.row_factory = Row

    def _run(self, query: str, *values: object) -> list[Row]:
        return self._database.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._database:
                yield
        except sqlite3.Error as error:
            raise unwritable(path().parent, error) from None

    def events(self) -> list[Row]:
        """Return every event, latest first."""
        return self._run("select * from events order by rowid desc")

    def put_event(self, event: str, body: str) -> None:
        query = "insert into events values (?, ?, ?) on conflict (id) do update set body = ?"
        self._run(query, event, time.time(), body, body)

    def make_latest(self, event: str) -> None:
        query = "update events set rowid = (select max(rowid) + 1 from events) where id = ?"
        self._run(query, event)

    def drop_event(self, event: str) -> None:
        drop_event(self._database, event)

    def compact(self) -> None:
        """Rewrite the file, so that nothing which was deleted is left in it."""
        with self.transaction():
            self._database.executescript("vacuum; pragma wal_checkpoint(truncate)")

    def rows(self, table: str, event: str) -> list[dict[str, object]]:
        """Return an event's rows in one of `EVENT_TABLES`, oldest first."""
        query = f"select * from {table} where event = ? order by rowid"
        return [dict(row) for row in self._run(query, event)]

    def put_row(self, table: str, row: dict[str, object]) -> None:
        """Store a row as `rows` gave it. Its keys go into the query, so no user may choose them."""
        query = (
            f"insert or ignore into {table} ({', '.join(row)}) values (?{', ?' * (len(row) - 1)})"
        )
        self._run(query, *row.values())

    def matches(self, event: str) -> list[str]:
        rows = self._run("select body from matches where event = ? order by number", event)
        return [row["body"] for row in rows]

    def put_match(self, event: str, number: int, body: str) -> None:
        self._run("insert or replace into matches values (?, ?, ?)", event, number, body)

    def drop_match(self, event: str, number: int) -> None:
        self._run("delete from matches where event = ? and number = ?", event, number)

    def put_sent(self, game: str, event: str, table: int, title: str, players: str) -> None:
        query = "insert or ignore into sent values (?, ?, ?, ?, ?)"
        self._run(query, game, event, table, title, players)

    def sent_to(self, game: str, table: int) -> str | None:
        """Return the event in which that table was given that game."""
        rows = self._run("select event from sent where game = ? and box = ?", game, table)
        return rows[0]["event"] if rows else None

    def has_result(self, game: str, table: int, body: str) -> bool:
        query = "select 1 from results where game = ? and box = ? and body = ?"
        return bool(self._run(query, game, table, body))

    def results_of(self, game: str) -> bool:
        """Whether any table has sent a result of that game."""
        return bool(self._run("select 1 from results where game = ?", game))

    def change_fate(self, game: str, old: str, new: str) -> None:
        self._run("update results set fate = ? where game = ? and fate = ?", new, game, old)

    def is_flooded(self, event: str, table: int) -> bool:
        query = "select count(*) n from results where event = ? and box = ? and fate != 'counted'"
        return bool(self._run(query, event, table)[0]["n"] >= MOST_STRAYS)

    def put_result(
        self, game: str, table: int, body: str, event: str, digest: str, own: bool, fate: str
    ) -> None:
        query = "insert into results values (?, ?, ?, ?, ?, ?, ?, ?)"
        self._run(query, game, table, body, event, digest, own, fate, time.time())

    def _results(self, where: str, value: str) -> list[Row]:
        return self._run(
            "select results.*, title, players from results left join sent using (game) "
            f"where {where} order by results.rowid desc limit {MOST_STRAYS}",
            value,
        )

    def uncounted(self, event: str) -> list[Row]:
        return self._results("results.event = ? and fate != 'counted'", event)

    def find(self, digest: str) -> list[Row]:
        """Return the results, in every event, whose digest starts with these digits."""
        return self._results("instr(digest, ?) = 1", digest)

    def note(self, event: str, text: str, kind: str = "ruling") -> None:
        self._run("insert into notes values (?, ?, ?, ?)", event, time.time(), text, kind)

    def notes(self, event: str) -> list[Row]:
        query = "select at, text, kind from notes where event = ? order by rowid desc"
        return self._run(query, event)

    def put_roster(self, event: str, digest: str) -> None:
        self._run("insert or ignore into rosters values (?, ?)", event, digest)

    def events_of_roster(self, digest: str) -> list[str]:
        """Return the events into which a roster with that digest was imported."""
        return [row[0] for row in self._run("select event from rosters where digest = ?", digest)]

    def restore(self, copy: Path) -> None:
        """Replace all that is stored with a copy's contents."""
        try:
            with closing(sqlite3.connect(copy)) as source:
                source.backup(self._database)
            migrate(self._database)
        except sqlite3.Error as error:
            raise unwritable(path().parent, error) from None

    def close(self) -> None:
        self._database.close()
