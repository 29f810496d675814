"""Sends messages between desk and tables: by MQTT, or by two files if they share a box.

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
from slapref.core.log import log, logged
from slapref.link import broker
from slapref.link.ticket import Ticket
from slapref.protocol.messages import LONGEST_MESSAGE, MOST_TABLES, News, Orders

RESEND_S = 2.0  # an unchanged payload is sent this often, which also shows that its sender is there
SILENT_S = 7.0


class Transport(Protocol):
    trouble: str

    def send(self, table: int, payload: bytes) -> None: ...

    def collect(self) -> dict[int, bytes]:
        """Return the latest payload from or for each table, since the last call."""

    def close(self) -> None: ...


class FileTransport:
    trouble = ""

    def __init__(self, sends: str, collects: str) -> None:
        self._out, self._in = (home() / "tournament" / f"{name}.json" for name in (sends, collects))
        self._changed = modified_at(self._in)  # what lies there already may be from a past event

    def send(self, table: int, payload: bytes) -> None:
        with logged(BadInputError):  # it is sent again
            save(self._out, payload, private=True, sync=False)

    def collect(self) -> dict[int, bytes]:
        was, self._changed = self._changed, modified_at(self._in)
        with logged(OSError):
            return {1: self._in.read_bytes()} if was != self._changed else {}
        return {}

    def close(self) -> None:
        pass


def modified_at(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


class MqttTransport:
    def __init__(self, ticket: Ticket, sends: str, collects: str) -> None:
        """Start connecting to the ticket's broker. The desk is table 0."""
        self._where, self._sends = f"{ticket.host}:{ticket.port}", sends
        self._not_answering = f"the broker at {self._where} is not answering. Check the network."
        self._topic = f"slapref/{broker.user(ticket.table) if ticket.table else '+'}/{collects}"
        self._payloads: dict[int, bytes] = {}
        self._lock = threading.Lock()
        self.trouble = self._not_answering
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(broker.user(ticket.table), ticket.secret)
        client.on_connect = lambda _, __, ___, reason, ____: self._on_connect(reason)
        client.on_disconnect = lambda *_: None if self.trouble else self._lost()
        client.on_message = lambda _, __, message: self._on_message(message)
        client.reconnect_delay_set(1, 3)
        client.connect_async(ticket.host, ticket.port, keepalive=5)
        client.loop_start()

    def _lost(self) -> None:
        log.warning("lost the broker at %s", self._where)
        self.trouble = self._not_answering

    def _on_connect(self, reason: ReasonCode) -> None:
        self.trouble = "the broker refuses this code. Get a new one." if reason.is_failure else ""
        log.info("connecting to the broker at %s: %s", self._where, reason)
        self._client.subscribe(self._topic)

    def _on_message(self, message: MQTTMessage) -> None:
        table = message.topic.split("/")[1].removeprefix("table")
        if table.isdecimal() and 0 < int(table) <= MOST_TABLES:
            with self._lock:
                self._payloads[int(table)] = bytes(message.payload)

    def send(self, table: int, payload: bytes) -> None:
        self._client.publish(f"slapref/{broker.user(table)}/{self._sends}", payload)

    def collect(self) -> dict[int, bytes]:
        with self._lock:
            payloads, self._payloads = self._payloads, {}
        return payloads

    def close(self) -> None:
        self._client.disconnect()
        threading.Thread(target=self._client.loop_stop, daemon=True).start()


class Endpoint:
    """Sends typed messages when they change and every little while, and parses those that come."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self._sent: dict[int, tuple[News | Orders, float]] = {}
        self._received_at: dict[int, float] = {}

    def send(self, table: int, message: News | Orders) -> None:
        last, at = self._sent.get(table, (None, 0.0))
        if message != last or time.monotonic() - at >= RESEND_S:
            self._sent[table] = (message, time.monotonic())
            self.transport.send(table, message.model_dump_json().encode())

    def collect(self, kind: type[News] | type[Orders]) -> dict[int, News | Orders]:
        messages: dict[int, News | Orders] = {}
        for table, payload in self.transport.collect().items():
            with logged(ValidationError):
                messages[table] = kind.model_validate_json(payload[:LONGEST_MESSAGE])
                self._received_at[table] = time.monotonic()
        return messages

    def is_online(self, table: int) -> bool:
        return table in self._received_at and time.monotonic() - self._received_at[table] < SILENT_S


class TableLink:
    """A table's end of the link. It has a thread, since writing a file may stall on an SD card."""

    def __init__(self, ticket: Ticket) -> None:
        self._table, topics = ticket.table, ("news", "orders")
        self._endpoint = Endpoint(
            MqttTransport(ticket, *topics) if ticket.host else FileTransport(*topics)
        )
        self._news: News | None = None
        self._orders: Orders | None = None
        self._closing = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def trouble(self) -> str:
        silent = "" if self._endpoint.is_online(self._table) else "the desk is not answering."
        return self._endpoint.transport.trouble or silent

    def exchange(self, news: News) -> Orders | None:
        """Set the news to send, and return the latest orders."""
        self._news = news
        return self._orders

    def _run(self) -> None:
        while not self._closing.wait(0.05):
            if self._news:
                self._endpoint.send(self._table, self._news)
            if isinstance(orders := self._endpoint.collect(Orders).get(self._table), Orders):
                self._orders = orders
        self._endpoint.transport.close()

    def close(self) -> None:
        self._closing.set()


class DeskLink:
    """The desk's end of the link, to be polled ten times a second. A broker may start later."""

    def __init__(self) -> None:
        self.tickets: list[Ticket] = []  # for the tables that may join through the broker
        self._local = Endpoint(FileTransport("orders", "news"))
        self._remote: Endpoint | None = None
        self._changed = 0

    @property
    def trouble(self) -> str:
        return self._remote.transport.trouble if self._remote else ""

    def collect(self) -> dict[int, News]:
        if self._changed != (changed := modified_at(broker.tickets_path())):
            self.close()
            self._changed, tickets = changed, broker.stored_tickets()
            self.tickets = tickets[1:]
            if tickets:
                own = Ticket(0, "127.0.0.1", tickets[0].port, tickets[0].secret)
                self._remote = Endpoint(MqttTransport(own, "orders", "news"))
        messages = (self._remote.collect(News) if self._remote else {}) | self._local.collect(News)
        return {table: news for table, news in messages.items() if isinstance(news, News)}

    def is_online(self, table: int) -> bool:
        """Return whether a table's news has come lately."""
        return self._local.is_online(table) or bool(self._remote and self._remote.is_online(table))

    def send(self, table: int, orders: Orders) -> None:
        if self._local.is_online(table):
            self._local.send(table, orders)
        elif self._remote:
            self._remote.send(table, orders)

    def close(self) -> None:
        if self._remote:
            self._remote.transport.close()
        self._remote = None
