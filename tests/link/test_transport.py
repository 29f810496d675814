"""Tickets, and messages through files and through a real Mosquitto."""

from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion

from brokers import Broker, until
from slapref.core.errors import BadInputError
from slapref.link import ticket
from slapref.link.ticket import Ticket, from_code
from slapref.link.transport import DeskLink, TableLink
from slapref.protocol.messages import News, Orders, Result

TICKET = Ticket(12, "192.168.4.1", 8421, "0123456789ab")
FORGED = News(results=(Result(game="g", places=(1, 2), hands=(52, 0), digest=""),))


@pytest.fixture
def broker(program):
    program("mosquitto_passwd")
    with closing(Broker(2)) as running:
        yield running


def test_a_code_of_format_1_reads_however_it_is_typed():
    code = "R2M0-8090-WM60-28T5-CY4T-QEHS"
    assert TICKET.code == code
    assert from_code(code.lower().replace("-", " ").replace("0", "o")) == TICKET


@given(st.integers(0, 28), st.sampled_from("0123456789ABCDEFGHJKMNPQRSTVWXYZ"))
def test_a_mistyped_code_is_refused(place, letter):
    typed = TICKET.code[:place] + letter + TICKET.code[place + 1 :]
    if typed != TICKET.code:
        with pytest.raises(BadInputError):
            from_code(typed)


def test_a_table_joins_by_code_or_by_file_and_leaves(slapref, tmp_path):
    (tmp_path / "t.txt").write_text(ticket.text_of(TICKET), "utf-8-sig", newline="\r\n")
    for given_as in (TICKET.code.split("-"), [tmp_path / "t.txt"]):
        assert slapref("join", *given_as).status == 0
        assert ticket.stored() == TICKET
        slapref("leave")
        assert not ticket.stored()
    assert slapref("join", "ABCD").status == slapref("join", tmp_path / "no.txt").status == 2


def round_trip(desk, table, number):
    def answered():
        for sender, news in desk.collect().items():
            desk.send(sender, Orders(event=f"{sender} {news.address}"))
        return table.exchange(News(address="a"))

    assert until(answered).event == f"{number} a"


def test_one_box_needs_no_broker():
    with closing(DeskLink()) as desk, closing(TableLink(Ticket())) as table:
        round_trip(desk, table, 1)


def test_a_table_has_only_its_own_topics(broker):
    refusals, overheard = [], []
    client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
    client.username_pw_set("table1", broker.tickets[0].secret)
    client.on_publish = lambda _, __, ___, reason, ____: refusals.append(reason.is_failure)
    client.on_message = lambda _, __, message: overheard.append(message.topic)
    client.connect("127.0.0.1", broker.port)
    client.loop_start()
    client.subscribe("slapref/#")
    with closing(DeskLink()) as desk, closing(TableLink(broker.tickets[1])) as other:
        round_trip(desk, other, 2)
        for topic in ("table2/news", "table2/orders", "table1/orders", "table1/news"):
            client.publish(f"slapref/{topic}", FORGED.model_dump_json(), qos=1).wait_for_publish(60)
        heard = []
        until(lambda: heard.extend(desk.collect().items()) or (1, FORGED) in heard)
        desk.send(1, Orders())
        until(lambda: overheard)
    client.disconnect()
    assert refusals == [True, True, True, False]
    assert (2, FORGED) not in heard
    assert overheard == ["slapref/table1/orders"]


def test_one_tables_secret_does_not_open_anothers(broker):
    with closing(TableLink(replace(broker.tickets[0], table=2))) as table:
        assert until(lambda: "refuses" in table.trouble)


def test_codes_outlast_the_broker(broker):
    codes = broker.codes
    broker.close()
    broker.start()
    assert broker.codes == codes
