"""A desk, and tables that are only the messages that they send and get."""

import hashlib

import pytest

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Plan, Player
from slapref.protocol.messages import News, Result, Score
from slapref.tournament.desk import Desk
from slapref.tournament.scoring import ranked
from slapref.tournament.views import event_view


def digest_of(game):
    return hashlib.sha256(game.encode()).hexdigest()


def names(count):
    return [f"P{number:03}" for number in range(1, count + 1)]


def refused(words):
    return pytest.raises(BadInputError, match=words)


class Hall:
    """A fake of the desk's link. Unless told otherwise, the higher seed wins."""

    def __init__(self, players=4, boxes=2, start=True, **plan):
        self.desk, self.tickets, self.trouble = Desk(), [], ""
        self.boxes, self.orders = set(range(1, boxes + 1)), {}
        self.unread = dict.fromkeys(self.boxes, News())
        self.desk.new_event()
        self.desk.set_plan(Plan(**plan))
        listed = names(players) if isinstance(players, int) else players
        self.desk.add_players([Player(name) for name in listed])
        if start:
            self.desk.start()
        self.tick()

    def collect(self):
        unread, self.unread = self.unread, {}
        return unread

    def is_online(self, table):
        return table in self.boxes

    def send(self, table, orders):
        self.orders[table] = orders

    def tick(self):
        self.desk.tick(self)

    def restart(self):
        """Start the desk again without closing it, as after a crash."""
        self.desk, self.unread = Desk(), dict.fromkeys(self.boxes, News())
        self.tick()

    def say(self, table, **news):
        self.unread[table] = News(**news)
        self.tick()

    def due(self, table):
        self.tick()
        return self.orders[table].games

    def begin(self, table, hands=()):
        self.say(table, score=Score(game=self.due(table)[0].id, phase="play", hands=hands))

    def result(self, game, key=str):
        places = ranked([key(name) for name in game.players])
        return Result(game=game.id, places=places, hands=places, digest=digest_of(game.id))

    def play(self, table, key=str):
        result = self.result(self.due(table)[0], key)
        self.say(table, results=(result,))
        return result

    def play_out(self, key=str):
        while tables := [table for table in self.boxes if self.due(table)]:
            for table in tables:
                self.play(table, key)
        return self.view

    def decide_round(self):
        """Decide by hand each match that is open now. Say whether there was one."""
        matches = [match for match in self.desk.event.matches if match.is_open]
        for match in matches:
            self.desk.decide(match.number, ranked(match.players), "From the slip")
        return bool(matches)

    def decide_all(self):
        while self.decide_round():
            pass
        return self.view

    def settle_ties(self):
        for division in self.view["divisions"]:
            if tie := division["tie_at_cut"]:
                self.desk.settle_cut(tie["names"][: tie["places"]], "By lot", division["name"])

    def notes(self, kind):
        notes = self.desk.store.notes(self.desk.event.id)
        return [note["text"] for note in notes if note["kind"] == kind]

    @property
    def view(self):
        return event_view(self.desk.event, private=True)

    def match(self, number):
        return next(match for match in self.view["matches"] if match["number"] == number)

    @property
    def points(self):
        return {row["name"]: row["points"] for row in self.view["standings"]}

    @property
    def fates(self):
        return [row["fate"] for row in self.desk.store.uncounted(self.desk.event.id)]
