"""Tickets, and messages through files and through a real Mosquitto."""

from contextlib import closing
from dataclasses import replace

import first_messages
import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion

from brokers import Broker, free_port, until
from slapref.core.errors import BadInputError
from slapref.link import broker as mosquitto
from slapref.link import ticket
from slapref.link.ticket import Ticket, from_code
from slapref.link.transport import DeskLink, TableLink
from slapref.protocol.messages import CalledOff, Correction, News, Orders, Owed, Result
from slapref.rules.screen import Screen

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
        others = [f"table2/{name}" for name in ("news", "orders", "files", "receipts")]
        for topic in (*others, "table1/orders", "table1/receipts", "table1/files", "table1/news"):
            client.publish(f"slapref/{topic}", FORGED.model_dump_json(), qos=1).wait_for_publish(60)
        heard = []
        until(lambda: heard.extend(desk.collect().items()) or (1, FORGED) in heard)
        desk.send(1, Orders())
        until(lambda: overheard)
    client.disconnect()
    assert refusals == [True] * 6 + [False] * 2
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


def issued(warn=pytest.fail):
    tickets = mosquitto.issue(warn, "127.0.0.1", port=free_port())
    mosquitto.configure(tickets, "127.0.0.1")
    return [each.secret for each in tickets]


def test_an_old_folder_gains_the_new_topics_and_keeps_its_passwords(program):
    program("mosquitto_passwd")
    secrets, rights = issued(), mosquitto.folder() / "rights"
    rights.write_text("pattern write slapref/%u/news\npattern read slapref/%u/orders\n")
    assert issued() == secrets
    assert "pattern write slapref/%u/files" in rights.read_text()


@pytest.mark.parametrize("length", [0, 5, 20, 41, 71, 100, -2])
def test_a_list_of_tickets_that_is_cut_short_changes_no_tables_password(program, length):
    program("mosquitto_passwd")
    secrets, said, path = issued(), [], mosquitto.tickets_path()
    path.write_bytes(path.read_bytes()[:length])
    assert issued(said.append)[1:] == secrets[1:]
    assert said == [f"{path} is damaged. Every table keeps its code."]
    issued()


def test_tickets_that_are_past_finding_are_named(program):
    program("mosquitto_passwd")
    secrets, said, path = issued(), [], mosquitto.tickets_path()
    path.write_bytes(path.read_bytes()[:-40])
    mosquitto.ticket_path(8).unlink()
    again = issued(said.append)
    assert (again[:8], len(again)) == (secrets[:8], 9)
    assert said[0].endswith("These tables need new codes: 8.")


def test_the_first_release_reads_todays_messages():
    correction = Correction(challenge="c", number=1, words=("undo",))
    orders = Orders(event="Cup", corrections=(correction,), called_off=CalledOff(game="g", why="x"))
    owed = Owed(
        challenge="c", made=0, deck="d", players=(), pile=0, total=52, screen=Screen([], [], [])
    )
    news = FORGED.model_copy(update={"owed": owed})
    for message, old in ((orders, first_messages.Orders), (news, first_messages.News)):
        read = old.model_validate_json(message.model_dump_json())
        assert read.model_dump() == message.model_dump(include=set(old.model_fields))
