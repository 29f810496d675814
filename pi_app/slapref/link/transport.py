"""A table's end and the desk's end of the link that carries news and orders."""

import threading
from pathlib import Path

from slapref.link.endpoints import DeskEndpoint, table_endpoint
from slapref.link.ticket import Ticket
from slapref.link.uploads import Challenged, Uploader
from slapref.protocol.messages import News, Orders


class TableLink:
    """A table's end of the link. It has a thread, since writing a file may stall on an SD card."""

    def __init__(self, ticket: Ticket, records: Path | None = None) -> None:
        self._table, self._endpoint = ticket.table, table_endpoint(ticket, "news", "orders")
        self._uploader = Uploader(ticket, records)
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

    def show(self, challenged: Challenged | None) -> None:
        """Set the challenge whose photo finish is to be sent."""
        self._uploader.challenged = challenged

    def _run(self) -> None:
        while not self._closing.wait(0.05):
            if self._news:
                self._endpoint.send(self._table, self._news)
            if orders := self._endpoint.collect(Orders).get(self._table):
                self._orders = orders
        self._endpoint.transport.close()

    def close(self) -> None:
        self._closing.set()
        self._uploader.close()


class DeskLink(DeskEndpoint):
    """The desk's end of the link, to be polled ten times a second."""

    def __init__(self) -> None:
        super().__init__("orders", "news")

    def collect(self) -> dict[int, News]:
        return self.receive(News)

    def send(self, table: int, orders: Orders) -> None:
        if endpoint := self.route(table):
            endpoint.send(table, orders)
