"""The states of the game screen, each reached by playing at the real host."""

from contextlib import closing

from evening import Evening, player
from slapref.core.observations import MustPlay, Trouble
from slapref.notation.words import trouble_line
from slapref.protocol.event_views import ChallengesView, TableEventView

LONG = [
    "Maximiliana Featherstonehaugh-Cholmondel",
    "Maximiliana Featherstonehaugh-Montgomery",
    "Wolfeschlegelsteinhausenbergerdorffsenio",
    "Wolfeschlegelsteinhausenbergerdorffjunio",
    "Grandma Josephine of the Bucket Cottages",
    "Bartholomew Alexander Montgomery-Smythes",
]
SHORT = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
EVENT = TableEventView(
    name="Spring Open", table=3, title="Round 2, game 1 of 3", check=None,
    challenges=ChallengesView(asking=False, open=None, owed=None, said="", left=[2] * 6),
    final_in_s=None, unsent=2, called_off="", locked=True,
    trouble="", link_trouble="The desk is not answering.",
)  # fmt: skip


def seated(scratch, names, **choices):
    players = tuple(player(name, pad) for pad, name in enumerate(names))
    return Evening(scratch, players=players, **choices)


def with_pads(view, troubles=(), **changes):
    set_up = view.paired.set_up
    pads = set_up.pads.model_copy(update=changes)
    set_up = set_up.model_copy(update={"pads": pads, "troubles": dict(troubles)})
    return view.model_copy(update={"paired": view.paired.model_copy(update={"set_up": set_up})})


def with_troubles(view):
    faults = [trouble_line(Trouble.OFFLINE, f"{each.name}'s pad") for each in view.match.players]
    troubles = {"camera": "The camera has stopped. Check its cable."}
    return with_pads(view, troubles, faults=faults, kind="phones")


def at_event(view, asking=False):
    challenges = EVENT.challenges.model_copy(update={"asking": asking})
    match = view.match.model_copy(update={"left_s": 245, "tie_ms": 40})
    event = EVENT.model_copy(update={"challenges": challenges})
    return view.model_copy(update={"event": event, "match": match})


def correct(evening, *words):
    return evening.do("correct", words=list(words))


def slamwich(scratch, names):
    game = seated(scratch, names, deck="print-and-play", rules=("tie=slap-off",))
    with closing(game.host):
        yield "deal", game.do("deal").view
        yield "start", game.hit(0).view
        yield "keys", with_pads(game.view, kind="keyboard")
        yield "slip", game.flip("egg", "jam", "bacon").hit(1, then=1).view
        yield "prompt", game.wait(9).view
        yield "late", game.flip("cheese").flip("cheese", "jam", then=0.1).hit(0, then=2).view
        yield "pile", game.flip("egg", "jam", then=2).hit(1, then=0.1).hit(0, then=1).view
        yield "troubles", with_troubles(game.view)
        yield "event", at_event(game.view)
        yield "challenge", at_event(game.view, asking=True)
        yield "owing", game.clear().flip("egg", "muncher-3").view
        yield "muncher", game.flip("jam", "bacon", "onion").wait(1).view
        game.clear().flip("egg", "egg").hit(0, then=0)
        yield "tie", game.hit(1).view
        game.wait(2.2).hit(0, then=2).clear()
        yield "question", game.flip("egg", None).hit(1, then=1).view
        yield "question-troubles", with_troubles(game.view)
        yield "question-paused", correct(game, "pause").view
        yield "paused", correct(game, "award", names[1]).view
        correct(game, "resume").clear().flip("jam").lay("cheese", 0, rival="jam")
        yield "unsure", game.hit(1, then=1).view
        yield "over", correct(correct(game, "award", names[0]), "end").wait(1).view


def slam(scratch, names):
    game = seated(scratch, names, game="slam", deck="")
    with closing(game.host):
        yield "deal", game.do("deal").view
        yield "deal-troubles", with_troubles(game.view)
        yield "count", game.hit(0).view
        for seat in range(len(names)):
            game.lay(["5H", "9S", "QD", "2C"][seat], seat, seat)
        yield "illegal", game.lay("KD", 1, 1).view
        yield "stuck", correct(game, "allow", "2").wait(3).hit(0, then=1).view
        game.host.match.correct(MustPlay(0, 1, "4C"))
        yield "must-play", game.wait(0.2).view
        correct(game, "out", names[0]).wait(1)
        yield "slam", game.hit(0).view
        for seat in range(1, len(names) - 1):
            game.hit(seat)
        yield "miscounted", game.wait(2).view
        yield "miscounted-event", at_event(game.view)
        yield "miscounted-troubles", with_troubles(game.view)
        yield "round", correct(game, "dismiss").view
        yield "round-paused", correct(game, "pause").view


def buzzer(scratch, names):
    game = seated(scratch, names, camera="none")
    with closing(game.host):
        yield "first", game.do("deal").wait(1).hit(0).wait(3).hit(1, then=0.1).hit(0, then=1).view


def coached(scratch, names):
    game = seated(scratch, names, deck="print-and-play")
    with closing(game.host):
        yield "lesson", game.do("deal", coached=True).view
        game.do("start").wait(1)
        yield "stopped", game.flip("egg", "jam", "egg").view
