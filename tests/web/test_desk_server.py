"""Who may see and do what at the desk."""

import json
import re
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from browsing import Running
from hall import Hall
from slapref.link import ticket
from slapref.tournament.desk import Desk
from slapref.web import desk_server, pairing

KEY, PIN, HERE = "ab" * 16, "123456", "http://localhost:8430"


@pytest.fixture
def hall():
    return Hall()


@pytest.fixture
def client(hall):
    door = pairing.Pairing(KEY, PIN, cookie=desk_server.COOKIE)
    app = desk_server.application(hall.desk, hall, door, HERE)
    with TestClient(app, HERE, headers={"origin": HERE}) as client:
        yield client


@pytest.fixture
def paired(client):
    assert client.post("/pair", content=PIN).status_code == 200
    return client


def test_all_of_the_api_needs_the_desks_own_pairing(client):
    client.cookies.set("slapref", KEY)
    routes = client.app.openapi()["paths"]
    private = [(method, path) for path in routes for method in routes[path] if "/api/" in path]
    assert len(private) > 8
    answers = [client.request(method, re.sub("{.*?}", "1", path)) for method, path in private]
    assert {answer.status_code for answer in answers} == {401}
    assert pairing.key("desk-key") != pairing.key()


def test_another_site_cannot_give_commands(paired, hall):
    command = {"do": "withdraw", "name": "P001"}
    answer = paired.post("/api/do", json=command, headers={"origin": "http://localhost:8420"})
    assert answer.status_code == 403
    assert not hall.desk.event.players[0].withdrawn


def test_the_hall_sees_scores_but_no_pins_codes_reasons_or_game_ids(client, hall):
    hall.tickets = [ticket.Ticket(1, "127.0.0.1", 8421, "ab" * 6)]
    hall.desk.decide(2, [1, 2], "Felt unwell")
    hall.begin(1, (20, 31))
    desk_server.show(client.app.state.live, desk_server.live_views(hall.desk, hall))
    with client.websocket_connect("ws://localhost:8430/live") as live:
        view = live.receive_json()
    assert view["event"]["scores"][0]["hands"] == [20, 31]
    public = json.dumps(view) + client.get("/event").text
    orders = hall.orders[1]
    hidden = [orders.steward_pin, orders.arbiter_pin, orders.games[0].id, hall.tickets[0].code]
    assert "P001" in public
    assert not [secret for secret in [*hidden, "unwell"] if secret in public]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b'{"do": "close"}',
        b'{"do": "move", "match": 0, "table": 1}',
        b'{"do": "move", "match": 1, "table": "x"}',
        b'{"do": "set_tables", "paper": [101]}',
        b'{"do": "decide", "match": 1, "places": [1], "reason": "x"}',
        b'{"do": "add_names", "names": ["\\ud800"]}',
        b'{"do": "add_names", "names": [" "]}',
        b'{"do": "enter", "game": "gone", "places": [1, 2], "reason": "x"}',
        pytest.param(b" " * 70_000, id="long"),
    ],
)
def test_a_bad_command_gets_one_message_and_changes_nothing(paired, hall, body):
    before, answer = hall.desk.event, paired.post("/api/do", content=body)
    assert answer.status_code == 400
    assert answer.json()["detail"].endswith(".")
    assert hall.desk.event == before


def test_a_pasted_digest_is_found_in_a_past_event(paired, hall):
    result, past = hall.play(1), hall.desk.event.id
    paired.post("/api/do", json={"do": "new_event"})
    pasted = f" {result.digest[:8]} {result.digest[8:].upper()}\n"
    (found,) = paired.get("/api/find", params={"digest": pasted}).json()
    assert (found["game"], found["players"]) == (result.game, ["P001", "P003"])
    assert paired.get("/api/find", params={"digest": "0" * 64}).json() == []
    assert [event["id"] for event in paired.get("/api/events").json()] == [past]
    assert result.digest in paired.get("/api/results.csv", params={"event": past}).text


def test_a_table_joins_by_a_downloaded_ticket_or_as_this_box(paired, hall, tmp_path):
    hall.tickets = [ticket.Ticket(1, "127.0.0.1", 8421, "ab" * 6)]
    (file := tmp_path / "ticket.txt").write_bytes(paired.get("/api/tickets/1").content)
    assert ticket.read(file) == hall.tickets[0]
    assert paired.get("/api/tickets/2").status_code == 404
    paired.post("/api/do", json={"do": "be_table"})
    assert ticket.read(ticket.path()) == ticket.Ticket()


def test_the_same_command_after_a_crash_keeps_the_event_and_a_second_desk_is_refused(
    hall, slapref, tmp_path
):
    (path := tmp_path / "players.csv").write_text("Name\nAna\nBen\n")
    with closing(Running("desk", "--roster", path)) as running:
        assert "was not imported" in running.err[0]
        assert slapref("desk", "--port", 0).refused("already")
        running.process.terminate()
        assert running.process.wait(30) == 130
    assert Desk().event == hall.desk.event


def test_with_short_names_the_public_routes_give_no_full_name_and_only_the_top(paired, hall):
    names = ["Alexandra Montgomery", "Alexandra Montague", "Ben Birch", "Cy Cole"]
    for old, new in zip(hall.points, names, strict=True):
        hall.desk.rename(old, new)
    hall.desk.set_player("Cy Cole", consent=False)
    assert "Alexandra Montague" in paired.get("/event").text
    paired.post("/api/do", json={"do": "set_display", "short_names": True, "top": 1})
    paired.post("/api/do", json={"do": "set_clock", "seconds": 90, "running": False})
    hall.play(1)
    desk_server.show(paired.app.state.live, desk_server.live_views(hall.desk, hall))
    assert len(paired.get("/api/event").json()["standings"]) == 4
    assert "Ben Birch" in paired.get("/api/results.html?full_names=true").text
    paired.cookies.clear()
    with paired.websocket_connect("ws://localhost:8430/live") as live:
        view = live.receive_json()
    assert view["event"]["scores"][0]["players"] == ["Alexandra Monta.", "Player 1"]
    assert view["event"]["clock"] == {"left_s": 90, "running": False}
    event = paired.get("/event")
    assert [row["name"] for row in event.json()["standings"]] == ["Alexandra Montg."]
    public = json.dumps(view) + event.text
    assert not [word for word in ("Montgomery", "Montague", "Birch", "Cy") if word in public]
