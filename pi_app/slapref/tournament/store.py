"""The desk's database. What a transaction wrote is on the disk when it ends."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Row

from slapref.core.errors import BadInputError
from slapref.core.files import home, unwritable

FORMAT = 1
MOST_STRAYS = 500  # results kept from one table, in one event, for games that were not its own
SCHEMA = f"""
begin;
create table events (id text primary key, at real not null, body text not null);
create table matches (event text, number integer, body text not null, primary key (event, number));
create table sent (game text primary key, event text, box integer, title text, players text);
create table results (
    game text, box integer, body text, event text, digest text, own integer, fate text, at real,
    primary key (game, box, body)
);
create table notes (event text, at real, text text);
pragma user_version = {FORMAT};
commit;
"""


def path() -> Path:
    return home() / "desk" / "events.sqlite"


def unreadable(error: Exception) -> BadInputError:
    return BadInputError(f"{path()} cannot be read ({error}). Restore a copy, or move it away.")


def format_of(database: sqlite3.Connection) -> int:
    found: int = database.execute("pragma user_version").fetchone()[0]
    if found > FORMAT:
        raise BadInputError(f"{path()} was written by a later slapref. Upgrade this one.")
    return found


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
            found = format_of(self._database)
            self._database.executescript("pragma journal_mode = wal; pragma synchronous = full")
            if not found:
                self._database.executescript(SCHEMA)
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

    def matches(self, event: str) -> list[str]:
        rows = self._run("select body from matches where event = ? order by number", event)
        return [row["body"] for row in rows]

    def put_match(self, event: str, number: int, body: str) -> None:
        self._run("insert or replace into matches values (?, ?, ?)", event, number, body)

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

    def note(self, event: str, text: str) -> None:
        self._run("insert into notes values (?, ?, ?)", event, time.time(), text)

    def notes(self, event: str) -> list[Row]:
        return self._run("select at, text from notes where event = ? order by rowid desc", event)

    def close(self) -> None:
        self._database.close()
