"""Sixteen players, four tables and a real Mosquitto, with each kind of process killed."""

from collections import Counter
from contextlib import ExitStack, closing

from brokers import Broker, until
from desks import RunningDesk
from event_table import TableProcess

NAMES = [f"{letter}{letter.lower()}" for letter in "PHDLBNFJAOCKEMGI"]
PLAN = {"game": "snap", "system": "knockout", "games": 2, "rules": ["limit_s=12"]}


def games_of(desk):
    return [game for match in desk.get("event")["matches"] for game in match["games"]]


def counted(desk):
    return sum(bool(game["places"]) for game in games_of(desk))


def test_no_result_is_lost_or_counted_twice(program, tmp_path, slapref, home):
    program("mosquitto_passwd")
    (tmp_path / "roster.csv").write_text("\n".join(["Name", *NAMES]))
    with ExitStack() as stack:
        broker = stack.enter_context(closing(Broker(4)))
        desk = stack.enter_context(closing(RunningDesk("--roster", tmp_path / "roster.csv")))
        tables = [
            stack.enter_context(
                closing(
                    TableProcess(tmp_path / f"table{n}", joined, *["--stop-in-play"] * (n == 0))
                )
            )
            for n, joined in enumerate(broker.tickets)
        ]
        desk.do("set_plan", plan=PLAN)
        desk.do("start")

        # The broker dies in the first game. The other tables play on, and keep their results.
        assert tables[0].process.stdout.readline() == b"in play\n"
        broker.close()
        tables[0].close()
        tables[0].start()
        until(lambda: len(tables[0].unsent) == 2)
        assert len(list((tables[0].home / "matches").glob("*.sqlite"))) == 2  # it resumed
        broker.start()

        until(lambda: counted(desk) >= 9)
        desk.kill()
        until(lambda: any(table.unsent for table in tables))
        desk = stack.enter_context(closing(RunningDesk(port=desk.port)))
        until(lambda: desk.get("event")["over"], 300)
        until(lambda: not any(table.unsent for table in tables))
        until(lambda: [each["verdict"] for each in desk.get("records")] == ["sound"] * 30, 300)
        event, games, uncounted = desk.get("event"), games_of(desk), desk.get("log")["uncounted"]

    assert event["champions"] == ["Aa"]
    assert (len(games), uncounted) == (30, [])
    assert all(game["players"][game["places"].index(1)] == min(game["players"]) for game in games)
    records = [path for table in tables for path in (table.home / "records").glob("*.slapref")]
    assert Counter(path.stem for path in records) == Counter(game["id"] for game in games)
    at_the_desk = {path.name: path.read_bytes() for path in home.glob("desk/records/*/*.slapref")}
    assert at_the_desk == {path.name: path.read_bytes() for path in records}
    for path in records:  # this is the desk's computer, so each is held to its digest
        verdict = slapref("verify", path)
        assert verdict.status == 0, verdict.out
        assert "kept by the desk" in verdict.out
