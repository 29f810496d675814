"""Who may do what, on the page's server."""

import io
import json
import os
import signal
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from evening import Evening
from filming import sandwiches
from slapref.core.errors import BadInputError
from slapref.storage import history
from slapref.vision.decks import catalog, deck_file
from slapref.web.live import Live
from slapref.web.page import Page
from slapref.web.pairing import Pairing
from slapref.web.server import application, show

KEY, PIN, HERE = "ab" * 16, "123456", "http://localhost:8420"
LIVE = "ws://localhost:8420/live"


@pytest.fixture(scope="module")
def deck():
    return deck_file.TaughtDeck(sandwiches().lessons[:2], {"bacon": 4, "cheese": 4})


@pytest.fixture
def client(tmp_path, deck):
    commands = []
    for name in ("lunch", "tea"):
        deck_file.store(catalog.deck_path(name), deck)
    app = application(Live(commands.append), Pairing(KEY, PIN), tmp_path, HERE)
    evening = Evening(tmp_path).do("deal")
    show(app, evening.view)
    evening.host.close()
    with TestClient(app, HERE, headers={"origin": HERE}) as client:
        client.commands = commands
        yield client


def pair(client):
    assert client.post("/pair", content=PIN).status_code == 200
    return client


def test_every_stored_thing_and_camera_picture_needs_pairing(client):
    routes = client.app.openapi()["paths"]
    private = [(method, path) for path in routes for method in routes[path] if "/api/" in path]
    assert len(private) > 10
    for method, path in private:
        address = path.format(number=1, t=1, frame=1, name="lunch", view="0")
        assert client.request(method, address).status_code == 401, path


def test_a_watcher_sees_the_score_and_the_cards_in_play_and_can_do_nothing(client):
    assert client.get("/card?deck=lunch&kind=bacon").headers["content-type"] == "image/png"
    assert client.get("/card?deck=tea&kind=bacon").status_code == 401
    with client.websocket_connect(LIVE) as live:
        view = live.receive_json()
        assert {name for name in view if view[name]} == {"stage", "match", "guide"}
        live.send_json({"do": "correct", "words": ["undo"]})
        with pytest.raises(WebSocketDisconnect):
            live.receive_json()
    assert not client.commands


def test_a_paired_browser_is_obeyed(client):
    with pair(client).websocket_connect(LIVE) as live:
        assert live.receive_json()["paired"]["set_up"]["preferences"]["deck"] == "lunch"
        live.send_json({"do": "start"})
        live.send_json([])
        with pytest.raises(WebSocketDisconnect):
            live.receive_json()
    assert client.commands == [{"do": "start"}]


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.example"},
        {"origin": "http://localhost:9"},
        {"origin": "null"},
        {"origin": "http://rebound.example:8420", "host": "rebound.example:8420"},
    ],
)
def test_other_sites_cannot_drive_it_even_from_a_paired_browser(client, headers):
    assert pair(client).delete("/api/matches/2", headers=headers).status_code == 403
    assert client.get("/api/pairing", headers=headers).status_code == 403
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(LIVE, headers=dict(headers)):
        pass


def test_guessing_the_pin_is_slow():
    now = [0]
    pairing = Pairing(KEY, PIN, lambda: now[0])
    assert [pairing.admits("0", "a") for _ in range(6)] == [False] * 5 + [None]
    assert (pairing.admits(PIN, "a"), pairing.admits(KEY, "a"), pairing.admits("123 456", "b")) == (
        None,
        True,
        True,
    )
    assert [pairing.admits("é", str(n)) for n in range(16)][-2:] == [False, None]
    now[0] = 60
    assert pairing.admits(PIN, "a")


def test_a_deck_is_exported_and_imported_and_never_overwritten(client):
    file = pair(client).get("/api/decks/lunch/file").content
    assert "already" in client.put("/api/decks/tea/file", content=file).json()["detail"]
    assert "no deck" in client.put("/api/decks/x/file", content=file[:-99]).json()["detail"]
    assert client.put("/api/decks/gran's/file", content=file).status_code == 200
    assert (deck_file.load("gran's").counts["bacon"], catalog.taught_decks()) == (
        4,
        ["gran's", "lunch", "tea"],
    )


def test_a_spoilt_deck_file_gets_a_message(deck):
    deck_file.store(catalog.deck_path("lunch"), deck)
    with zipfile.ZipFile(catalog.deck_path("lunch")) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    odd = st.none() | st.integers() | st.text() | st.lists(st.lists(st.floats(), max_size=3))

    @given(st.sampled_from(["format", "counts", "pictures", "kind", "file", "outline"]), odd)
    def spoil(field, value):
        contents, data = json.loads(files["deck.json"]), io.BytesIO()
        (contents if field in contents else contents["pictures"][0])[field] = value
        with zipfile.ZipFile(data, "w") as archive:
            for name, body in (files | {"deck.json": json.dumps(contents)}).items():
                archive.writestr(name, body)
        try:
            assert deck_file.reader_of(deck_file.unpacked(data.getvalue()).lessons)
        except BadInputError as error:
            assert "\n" not in str(error)  # noqa: PT017

    spoil()


def test_views_pile_up_nowhere_when_the_server_is_frozen(tmp_path):
    """Were `show` to wait for the server, this would never end."""
    with closing(Page(0, tmp_path)) as page:
        os.kill(page._process.pid, signal.SIGSTOP)
        for number in range(5000):
            page.show({"number": number, "padding": "x" * 10_000})
        assert (page.commands(), page._view["number"]) == ([], 4999)


def test_a_learnt_view_is_shown_exported_and_removed_but_not_in_a_match(client, deck):
    for name in ("lunch", "tea"):
        catalog.add_view(name, *deck_file.encoded(replace(deck.lessons[0], learnt=True)))
    ((view, kind),) = pair(client).get("/api/decks/tea/views").json().items()
    assert client.get(f"/api/decks/tea/views/{view}.png").content.startswith(b"\x89PNG")
    client.put("/api/decks/copy/file", content=client.get("/api/decks/tea/file").content)
    assert catalog.views("copy") == {view: kind}
    assert "Leave it" in client.delete(f"/api/decks/lunch/views/{view}").json()["detail"]
    assert client.delete(f"/api/decks/tea/views/{view}").status_code == 200
    assert client.get(f"/api/decks/tea/views/{view}.png").status_code == 404


def test_older_matches_are_reached_a_page_at_a_time(client, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "LISTED", 2)
    for _ in range(3):
        Evening(tmp_path).do("deal").do("start").host.close()
    pages = [pair(client).get(f"/api/matches?before={n}").json() for n in (0, 2)]
    assert [[match["number"] for match in page] for page in pages] == [[3, 2], [1]]


def test_an_old_match_shows_its_cards_until_it_is_deleted(client, tmp_path):
    table = Evening(tmp_path, deck="tea").do("deal").flip("bacon").slap("Ana").flip("cheese")
    number = table.match.number
    show(client.app, table.view)
    assert client.get(f"/card?deck=tea&kind=bacon&match={number - 1}").status_code == 401
    show(client.app, table.do("go", stage="home").view)
    bacon = pair(client).get("/card?deck=tea&kind=bacon").content
    assert client.delete("/api/decks/tea").status_code == 200
    assert client.get("/card?deck=tea&kind=bacon").status_code == 404
    old = f"/card?deck=tea&kind=bacon&match={number}"
    assert client.get(old).content == bacon
    client.delete(f"/api/matches/{number}")
    assert client.get(old).status_code == 404
