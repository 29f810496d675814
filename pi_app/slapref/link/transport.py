"""Carries letters: through Mosquitto, or through two files where desk and table share a box.

Neither way ever makes its caller wait for the network.
"""

import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import ValidationError

from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import logged
from slapref.link import broker
from slapref.link.ticket import Ticket
from slapref.protocol.messages import LONGEST_MESSAGE, MOST_TABLES, News, Orders

AGAIN_S = 2.0  # an unchanged letter is sent this often, which also shows that its sender is there
SILENT_S = 7.0


class Carrier(Protocol):
    trouble: str

    def send(self, table: int, letter: bytes) -> None: ...

    def collect(self) -> dict[int, bytes]:
        """The latest from or for each table, since the last time."""

    def close(self) -> None: ...


class ByFile:
    trouble = ""

    def __init__(self, sends: str, collects: str) -> None:
        self._out, self._in = (home() / "tournament" / f"{name}.json" for name in (sends, collects))
        self._changed = stamp(self._in)  # what lies there already may be from a past event

    def send(self, table: int, letter: bytes) -> None:
        with logged(BadInputError):  # it is sent again
            save(self._out, letter, private=True, sync=False)

    def collect(self) -> dict[int, bytes]:
        was, self._changed = self._changed, stamp(self._in)
        with suppress(OSError):
            return {1: self._in.read_bytes()} if was != self._changed else {}
        return {}

    def close(self) -> None:
        pass


def stamp(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


class ByBroker:
    def __init__(self, ticket: Ticket, sends: str, collects: str) -> None:
        """The desk is table 0."""
        self._where, self._sends = f"{ticket.host}:{ticket.port}", sends
        self._topic = f"slapref/{broker.user(ticket.table) if ticket.table else '+'}/{collects}"
        self._letters: dict[int, bytes] = {}
        self._lock = threading.Lock()
        self._lost()
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(broker.user(ticket.table), ticket.secret)
        client.on_connect = lambda _, __, ___, reason, ____: self._connected(reason)
        client.on_disconnect = lambda *_: None if self.trouble else self._lost()
        client.on_message = lambda _, __, message: self._arrived(message)
        client.reconnect_delay_set(1, 3)
        client.connect_async(ticket.host, ticket.port, keepalive=5)
        client.loop_start()

    def _lost(self) -> None:
        self.trouble = f"the broker at {self._where} is not answering. Check the network."

    def _connected(self, reason: ReasonCode) -> None:
        self.trouble = "the broker refuses this code. Get a new one." if reason.is_failure else ""
        self._client.subscribe(self._topic)

    def _arrived(self, message: MQTTMessage) -> None:
        table = message.topic.split("/")[1].removeprefix("table")
        if table.isdecimal() and 0 < int(table) <= MOST_TABLES:
            with self._lock:
                self._letters[int(table)] = bytes(message.payload)

    def send(self, table: int, letter: bytes) -> None:
        self._client.publish(f"slapref/{broker.user(table)}/{self._sends}", letter)

    def collect(self) -> dict[int, bytes]:
        with self._lock:
            letters, self._letters = self._letters, {}
        return letters

    def close(self) -> None:
        self._client.disconnect()
        threading.Thread(target=self._client.loop_stop, daemon=True).start()


class Post:
    """One end of the line. A letter goes when it changes, and again every little while."""

    def __init__(self, carrier: Carrier) -> None:
        self.carrier = carrier
        self._sent: dict[int, tuple[News | Orders, float]] = {}
        self._heard: dict[int, float] = {}

    def send(self, table: int, letter: News | Orders) -> None:
        last, at = self._sent.get(table, (None, 0.0))
        if letter != last or time.monotonic() - at >= AGAIN_S:
            self._sent[table] = (letter, time.monotonic())
            self.carrier.send(table, letter.model_dump_json().encode())

    def collect(self, kind: type[News] | type[Orders]) -> dict[int, News | Orders]:
        letters: dict[int, News | Orders] = {}
        for table, letter in self.carrier.collect().items():
            with suppress(ValidationError):
                letters[table] = kind.model_validate_json(letter[:LONGEST_MESSAGE])
                self._heard[table] = time.monotonic()
        return letters

    def hears(self, table: int) -> bool:
        return table in self._heard and time.monotonic() - self._heard[table] < SILENT_S


class TablePost:
    """A thread does the work, since even writing a file may stall on an SD card."""

    def __init__(self, ticket: Ticket) -> None:
        self._table, ways = ticket.table, ("news", "orders")
        self._post = Post(ByBroker(ticket, *ways) if ticket.host else ByFile(*ways))
        self._news: News | None = None
        self._orders: Orders | None = None
        self._closing = threading.Event()
        threading.Thread(target=self._go_to_and_fro, daemon=True).start()

    @property
    def trouble(self) -> str:
        silent = "" if self._post.hears(self._table) else "the desk is not answering."
        return self._post.carrier.trouble or silent

    def exchange(self, news: News) -> Orders | None:
        """Gives the latest orders."""
        self._news = news
        return self._orders

    def _go_to_and_fro(self) -> None:
        while not self._closing.wait(0.05):
            if self._news:
                self._post.send(self._table, self._news)
            if isinstance(orders := self._post.collect(Orders).get(self._table), Orders):
                self._orders = orders
        self._post.carrier.close()

    def close(self) -> None:
        self._closing.set()


class DeskPost:
    """Call `collect` and `send` about ten times a second. A broker may be started at any time."""

    def __init__(self) -> None:
        self.tickets: list[Ticket] = []  # for the tables that may join through the broker
        self._here = Post(ByFile("orders", "news"))
        self._away: Post | None = None
        self._changed = 0

    @property
    def trouble(self) -> str:
        return self._away.carrier.trouble if self._away else ""

    def collect(self) -> dict[int, News]:
        if self._changed != (changed := stamp(broker.tickets_path())):
            self.close()
            self._changed, tickets = changed, broker.stored_tickets()
            self.tickets = tickets[1:]
            if tickets:
                own = Ticket(0, "127.0.0.1", tickets[0].port, tickets[0].secret)
                self._away = Post(ByBroker(own, "orders", "news"))
        letters = (self._away.collect(News) if self._away else {}) | self._here.collect(News)
        return {table: news for table, news in letters.items() if isinstance(news, News)}

    def hears(self, table: int) -> bool:
        """By the desk's own clock."""
        return self._here.hears(table) or bool(self._away and self._away.hears(table))

    def send(self, table: int, orders: Orders) -> None:
        if self._here.hears(table):
            self._here.send(table, orders)
        elif self._away:
            self._away.send(table, orders)

    def close(self) -> None:
        if self._away:
            self._away.carrier.close()
        self._away = None
