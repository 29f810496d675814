"""The players' routes follow the match on the table."""

from contextlib import closing

import pytest
from starlette.testclient import TestClient

from evening import Evening
from past_matches import store
from slapref.web import players
from slapref.web.live import Live
from slapref.web.pairing import Pairing
from slapref.web.server import application, show

HERE = "http://localhost:8420"


@pytest.fixture
def table(tmp_path, monkeypatch):
    """A table, and a paired browser's way to ask its page."""
    monkeypatch.setattr(players, "READING_S", 1000)
    app = application(Live(print), Pairing("ab" * 16, "123456"), tmp_path, HERE)
    evening = Evening(tmp_path, deck="print-and-play")

    def ask(path, method="GET", **query):
        show(app, evening.view)
        return client.request(method, path, params=query).json()

    with TestClient(app, HERE, headers={"origin": HERE}) as client, closing(evening.host):
        client.post("/pair", content="123456")
        yield evening, ask


def record(ask, name):
    career = ask("/api/players/page", name=name)["career"]
    return career and (career["player"]["games"], career["player"]["wins"], career["races"])


def test_a_page_follows_a_correction_of_the_match_on_the_table_and_its_deletion(table):
    evening, ask = table
    evening.do("deal").slap("Ana").flip("egg", "egg", then=0.5).slap("Ben").wait(1).clear()
    assert record(ask, "Ben") is None
    evening.do("correct", words=["end"])
    assert record(ask, "Ben") == (1, 1, 1)
    assert ask("/ending")["wins_tonight"] == [0, 1, 0]
    evening.do("correct", words=["undo"])
    assert (record(ask, "Ben"), ask("/ending")["proud_of"]) == (None, [])
    evening.do("correct", words=["award", "Cy"]).do("correct", words=["end"])
    assert (record(ask, "Ben"), record(ask, "Cy")) == ((1, 0, 0), (1, 1, 1))
    assert ask("/ending")["proud_of"][2] == "A first win!"
    evening.do("go", stage="home")
    assert ask("/api/players/tonight")["tally"][0] == {"name": "Cy", "games": 1, "wins": 1}
    ask("/api/matches/1", "DELETE")
    assert (record(ask, "Cy"), ask("/api/players/tonight")["tally"]) == (None, [])


def test_during_a_game_no_journal_is_read_and_no_name_is_changed(table):
    evening, ask = table
    store({"Ana": 400, "Ben": 600})
    assert record(ask, "Ana") == (1, 1, 3)
    store({"Ana": 400, "Ben": 600})
    evening.do("deal").slap("Ana")
    assert (record(ask, "Ana"), ask("/api/players")["waiting"]) == ((1, 1, 3), 1)
    assert "Finish it" in ask("/api/players/delete", "POST", name="Ana")["detail"]
    assert record(ask, "Ana") == (1, 1, 3)
