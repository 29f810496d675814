"""Sends messages between desk and tables: by MQTT, or by two files if they share a box.

Neither way ever makes its caller wait for the network.
"""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Protocol, TypeVar

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from pydantic import ValidationError

from slapref.core.errors import BadInputError
from slapref.core.files import home, save
from slapref.core.log import log, logged
from slapref.link import broker
from slapref.link.ticket import Ticket
from slapref.protocol.messages import LONGEST_MESSAGE, MOST_TABLES, Message

RESEND_S = 2.0  # an unchanged payload is sent this often, which also shows that its sender is there
SILENT_S = 7.0

Kind = TypeVar("Kind", bound=Message)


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
        self._sent: dict[int, tuple[Message, float]] = {}
        self._received_at: dict[int, float] = {}

    def send(self, table: int, message: Message) -> None:
        last, at = self._sent.get(table, (None, 0.0))
        if message != last or time.monotonic() - at >= RESEND_S:
            self._sent[table] = (message, time.monotonic())
            self.send_once(table, message)

    def send_once(self, table: int, message: Message) -> None:
        self.transport.send(table, message.model_dump_json().encode())

    def collect(self, kind: type[Kind]) -> dict[int, Kind]:
        messages: dict[int, Kind] = {}
        for table, payload in self.transport.collect().items():
            with logged(ValidationError):
                messages[table] = kind.model_validate_json(payload[:LONGEST_MESSAGE])
                self._received_at[table] = time.monotonic()
        return messages

    def is_online(self, table: int) -> bool:
        return table in self._received_at and time.monotonic() - self._received_at[table] < SILENT_S


def table_endpoint(ticket: Ticket, sends: str, collects: str) -> Endpoint:
    topics = sends, collects
    return Endpoint(MqttTransport(ticket, *topics) if ticket.host else FileTransport(*topics))


class DeskEndpoint:
    """The desk's end of two topics, to be polled. A broker may start later."""

    def __init__(self, sends: str, collects: str) -> None:
        self.tickets: list[Ticket] = []  # for the tables that may join through the broker
        self.damage = ""  # to the list of them
        self._topics = sends, collects
        self._local = Endpoint(FileTransport(sends, collects))
        self._remote: Endpoint | None = None
        self._changed = 0

    @property
    def trouble(self) -> str:
        return self._remote.transport.trouble if self._remote else self.damage

    def receive(self, kind: type[Kind]) -> dict[int, Kind]:
        if self._changed != (changed := modified_at(broker.tickets_path())):
            self.close()
            damage: list[str] = []
            self._changed, tickets = changed, broker.stored_tickets(damage.append)
            self.tickets = [each for each in tickets if each.table]
            self.damage = "".join(f"{said} Start the broker again." for said in damage)
            for own in (replace(each, host=broker.LOOPBACK) for each in tickets if not each.table):
                self._remote = Endpoint(MqttTransport(own, *self._topics))
        return (self._remote.collect(kind) if self._remote else {}) | self._local.collect(kind)

    def is_online(self, table: int) -> bool:
        """Return whether a table's messages have come lately."""
        return self._local.is_online(table) or bool(self._remote and self._remote.is_online(table))

    def route(self, table: int) -> Endpoint | None:
        return self._local if self._local.is_online(table) else self._remote

    def close(self) -> None:
        if self._remote:
            self._remote.transport.close()
        self._remote = None
