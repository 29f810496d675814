"""Everything that format 1 stored or printed still opens, and means the same."""

import json
import queue
import shutil
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import Mock

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from websockets.sync.client import connect

from brokers import Broker, until
from desks import RunningDesk
from evening import Evening
from slapref.devices.pads import calibration
from slapref.host import preferences
from slapref.link import table_state, ticket
from slapref.protocol.messages import News, Orders
from slapref.vision.decks import deck_file

FIXTURES = Path(__file__).with_name("format-1")
MATCHES = ["turns-1", "turns-2", "slam-1", "slam-2", "table-1", "table-3"]
# Wrong results of the first release, each with the text that is now right. There Ana gave Ben his
# penalty card back, although the arbiter had passed that pile on to Ben himself.
CORRECTED = {
    "expected/script-turns-9.replay.txt": {
        "Ana gives Ben 1 card.": "No Slip Slap. Ben, take your card back. Ben next.",
        "Ana 5, Ben 12": "Ana 6, Ben 11",
    },
    "expected/script-turns-9.replay.jsonl": {
        '"players": ["Ana", "Ben"], "reason": "forgive"': '"player": "Ben", "reason": "forgive"',
        '"Ana": 5, "Ben": 12': '"Ana": 6, "Ben": 11',
    },
}


# Only the functions from here to the next comment know slapref's modules.


def reloaded(name):
    """Returns a stored file or a message as slapref understands it, in the shape of its JSON."""
    load = {
        "homes/turns/settings.json": lambda: (
            {"format": 1} | preferences.load(pytest.fail).model_dump()
        ),
        "homes/turns/pads/gpio.json": lambda: json.loads(
            calibration.load("gpio", pytest.fail).json()
        ),
        "homes/table/tournament/table.json": lambda: table_state.load(pytest.fail).model_dump(),
        "mqtt/orders.json": lambda: Orders.model_validate_json(text(name)).model_dump(),
        "mqtt/news.json": lambda: News.model_validate_json(text(name)).model_dump(),
    }
    return json.loads(json.dumps(load[name]()))


def deck_counts(name):
    return deck_file.load(name).counts


def stored_ticket():
    found = ticket.stored()
    return found.table, found.host, found.port, found.secret


def resumed(scratch):
    return Evening(scratch).do("resume").wait(2)


def at_the_event(scratch):
    """Returns a table whose desk is silent, and a function that gives the table's last news."""
    line = Mock(trouble="", **{"exchange.return_value": None})
    table = Evening(scratch, 0, {"open_link": lambda _: line}, game="snap", deck="")
    table.host.open()
    return table.wait(2), lambda: line.exchange.call_args.args[0].model_dump(mode="json")


def running(table):
    return closing(table.host)


# The rest uses commands, routes and files.


def text(name):
    released = (FIXTURES / name).read_text("utf-8")
    for wrong, right in CORRECTED.get(name, {}).items():
        released = released.replace(wrong, right)
    return released


def stored(name):
    return json.loads(text(name))


def stored_lines(name):
    return [json.loads(line) for line in text(name).splitlines()]


def old_fields(new, old):
    """Returns `new` without the fields that `old` lacks, since a release may add some."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: old_fields(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [old_fields(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_kept(new, old):
    assert old_fields(new, old) == old


def visible_text(page):
    parser, lines = HTMLParser(), []

    def keep(data):
        if data.strip() and parser.cdata_elem not in ("style", "script"):
            lines.append(" ".join(data.split()))

    parser.handle_data = keep
    parser.feed(page)
    return lines


@pytest.fixture
def install(home):
    return lambda name: shutil.copytree(FIXTURES / "homes" / name, home)


@pytest.fixture
def check_replay(slapref):
    def check(script, name):
        assert slapref("replay", script).out == text(f"expected/{name}.replay.txt")
        lines = slapref("replay", script, "--json").lines
        assert_kept(lines, stored_lines(f"expected/{name}.replay.jsonl"))

    return check


@pytest.fixture
def check_verify(slapref):
    def check(record, name):
        old = stored(f"expected/{name}.verify.json")
        (new,) = slapref("verify", record, "--digest", old["digest"], "--json").lines
        new["notes"] = [note for note in new["notes"] if "refereed it, and this is" not in note]
        assert_kept(new, old)

    return check


@pytest.fixture(params=MATCHES)
def match(request, install):
    folder, number = request.param.split("-")
    install(folder)
    return request.param, number


def test_a_match_is_exported_and_replayed(slapref, match, check_replay):
    name, number = match
    script = text(f"expected/{name}.export.txt")
    assert slapref("export", number).out == script
    lines = slapref("export", number, "--json").lines
    assert_kept(lines, stored_lines(f"expected/{name}.export.jsonl"))
    check_replay(FIXTURES / f"expected/{name}.export.txt", name)


def test_a_match_gives_the_same_record_and_report(slapref, match, check_verify, tmp_path):
    name, number = match
    record, report = tmp_path / "match.slapref", tmp_path / "match.html"
    lines = slapref("export", number, "--record", record, "--report", report, "--json").lines
    digest = stored(f"expected/{name}.verify.json")["digest"]
    assert_kept(lines, [{"record": str(record), "digest": digest}, {"report": str(report)}])
    check_verify(record, name)
    shown = visible_text(report.read_text("utf-8"))
    assert shown == text(f"expected/{name}.report.txt").splitlines()


@pytest.mark.parametrize("name", ["turns-1", "slam-1", "table-1"])
def test_a_record_verifies_against_its_old_digest(check_verify, name):
    check_verify(FIXTURES / f"records/{name}.slapref", name)


@pytest.mark.parametrize("script", sorted(FIXTURES.glob("scripts/*.txt")), ids=lambda s: s.stem)
def test_a_script_gets_the_same_calls(check_replay, script):
    check_replay(script, f"script-{script.stem}")


def check_played_on(slapref, name, hands, scratch):
    script = slapref("export", 2).out
    assert script.startswith(text(f"expected/{name}.export.txt"))
    (scratch / "script.txt").write_text(script)
    assert slapref("replay", scratch / "script.txt", "--json").lines[-1]["hands"] == hands
    assert slapref("export", 2, "--record", scratch / "match.slapref").status == 0
    assert slapref("verify", scratch / "match.slapref").status == 0


@pytest.mark.parametrize("bookmark", [True, False])
def test_a_stopped_game_of_turns_plays_on(slapref, install, home, tmp_path, bookmark):
    install("turns")
    if not bookmark:
        (home / "matches" / "2.bookmark").unlink()
    with running(table := resumed(tmp_path)):
        assert table.hands == [17, 17, 15]
        table.slap("Ana").flip("jam", then=0.4).slap("Ben").wait(2)
        assert table.said[-1] == "Double Decker! Benn takes 3 cards."
    check_played_on(slapref, "turns-2", {"Ana": 16, "Ben": 20, "Cy": 15}, tmp_path)


def test_a_crashed_game_of_slam_plays_on(slapref, install, tmp_path):
    install("slam")
    with running(table := resumed(tmp_path)):
        assert table.hands == [13, 37]
        table.slap("Ben").lay("JD", 1, 1, 1).lay("5D", 1, 0, 1)
        assert table.said[-1] == "Ana, that 5 does not fit. Take it back."
    check_played_on(slapref, "slam-2", {"Ana": 13, "Ben": 36}, tmp_path)


@pytest.mark.parametrize(
    ("folder", "name"),
    [("turns", "settings.json"), ("turns", "pads/gpio.json"), ("table", "tournament/table.json")],
)
def test_a_stored_file_opens_whole(install, folder, name):
    install(folder)
    assert_kept(reloaded(f"homes/{folder}/{name}"), stored(f"homes/{folder}/{name}"))


@pytest.mark.parametrize("name", ["mqtt/orders.json", "mqtt/news.json"])
def test_a_message_opens_whole(name):
    assert_kept(reloaded(name), stored(name))


def test_a_taught_deck_reads_its_cards(slapref, install, monkeypatch):
    install("turns")
    monkeypatch.chdir(FIXTURES / "pictures")
    old = stored_lines("expected/read.jsonl")
    new = slapref("read", "--deck", "lunch", "--all", *(line["file"] for line in old)).lines
    for line in old:  # processors round differently
        line["confidence"] = pytest.approx(line["confidence"], abs=0.02)
    assert_kept(new, old)
    assert deck_counts("lunch") == {"egg": 30, "jam": 21}


def test_a_recording_is_refereed_again(slapref, home, monkeypatch):
    monkeypatch.chdir(FIXTURES / "recordings" / "1")
    (home / "decks").mkdir(parents=True)
    shutil.copy("lunch.zip", home / "decks")
    lines = slapref(*stored("recordings/1/game.json")["arguments"], "--json").lines
    old = stored_lines("expected/recording.jsonl")
    assert_kept(slapref("replay", "script.txt", "--json").lines[-1], old[-1])
    for line in old[:-1]:  # the frame in which a card is seen to land is not promised
        line["after_ms"] = pytest.approx(line["after_ms"], abs=150)
    assert_kept(lines, old)


def test_a_pad_recording_shows_the_same_hits(slapref):
    lines = slapref("pads", "test", "--pads", FIXTURES / "recordings/1/pads.csv", "--json").lines
    assert_kept(lines, stored_lines("expected/pads-test.jsonl"))


def test_a_table_joins_by_an_old_ticket_and_leaves(slapref, home):
    name = "homes/table/tournament/ticket.txt"
    lines = slapref("join", FIXTURES / name, "--json").lines
    assert (home / "tournament" / "ticket.txt").read_text() == text(name)
    assert stored_ticket() == (1, "127.0.0.1", 8421, "abababababab")
    lines += slapref("leave", "--json").lines
    assert_kept(lines, stored_lines("expected/join-leave.jsonl"))
    assert not (home / "tournament" / "ticket.txt").exists()


def test_a_table_goes_on_with_its_event(install, tmp_path):
    install("table")
    old = stored("mqtt/news.json")
    table, news = at_the_event(tmp_path)
    with running(table):
        assert_kept(news(), {key: old[key] for key in ("format", "results", "challenges")})
        assert_kept(news()["score"], {key: old["score"][key] for key in ("game", "hands")})
        pin = stored("mqtt/orders.json")["steward_pin"]
        table.do("correct", words=["end"], pin=pin, reason="Time is up").wait(22)
        last = {"game": old["score"]["game"], "places": [2, 1], "hands": [25, 27]}
        assert_kept(news()["results"], [*old["results"], last])


def live(desk):
    """Returns the first message of /live that has the desk's state in it."""
    address = desk.address.replace("http", "ws", 1)
    cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in desk.web.cookies.items())}
    with connect(
        f"{address}/live", origin=desk.address, additional_headers=cookies, proxy=None
    ) as socket:
        view = until(lambda: (view := json.loads(socket.recv(60))).get("event") and view)
    assert view["event"].pop("version")  # new in each run
    return view


def test_a_desk_answers_as_it_did(install):
    install("desk")
    with closing(RunningDesk()) as desk:
        for route, old in stored("expected/desk.json").items():
            assert_kept(desk.web.get(route).raise_for_status().json(), old)
        for name in ("results.csv", "standings.csv"):
            assert (
                desk.web.get(f"/api/{name}").content == (FIXTURES / "expected" / name).read_bytes()
            )
        assert_kept(live(desk), stored("expected/live.json"))


def test_a_desk_answers_an_old_table_through_the_broker(install, program):
    program("mosquitto")
    install("desk")
    topics, news = stored("mqtt/topics.json"), stored("mqtt/news.json")
    old, arrived = stored("mqtt/orders.json"), queue.SimpleQueue()
    with closing(Broker(1)) as broker, closing(RunningDesk()) as desk:
        client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("table1", broker.tickets[0].secret)
        client.on_message = lambda _, __, message: arrived.put(json.loads(message.payload))
        client.connect("127.0.0.1", broker.port)
        client.subscribe(topics["orders"])

        def answer():
            client.publish(topics["news"], text("mqtt/news.json"))
            client.loop(0.05)
            return not arrived.empty() and (orders := arrived.get())["stored"] and orders

        orders = until(answer)
        client.disconnect()
        (result,) = news["results"]
        changes = {"games": old["games"][1:], "stored": [result["game"]]}
        assert_kept(orders, old | changes)
        scores = until(lambda: live(desk)["event"]["scores"])
        assert_kept(scores, stored("expected/live-scores.json"))
        assert desk.get(f"find?digest={result['digest']}")[0]["game"] == result["game"]
