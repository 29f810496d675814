"""What is shown between games: tonight's tally, something to be proud of, and a head start."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from slapref.rules.deal import MOST_HEAD_START_MS
from slapref.rules.games import game_of_script
from slapref.storage.careers import finished, streaks, usual_ms
from slapref.storage.players import Appearance, Players
from slapref.storage.results import Result

LONGEST_BREAK = timedelta(hours=4)  # from the start of one of an evening's games to the next
LOSSES, FEWEST_SLAPS, STEP_MS = 3, 5, 50  # for a head start
QUICKER = 0.95  # of the usual reaction, to be worth telling


@dataclass(frozen=True)
class TallyLine:
    name: str
    games: int
    wins: int


@dataclass(frozen=True)
class HeadStartOffer:
    name: str
    ms: int
    usual_ms: int
    rival: str
    rival_ms: int


def tonight(players: Players, now: datetime, switched_on: datetime) -> list[TallyLine]:
    """The tally of the games since the last long break, the most wins first.

    A Pi's clock may stand still while it is off, so nothing counts from before `switched_on`.
    """
    games, wins, later = Counter[str](), Counter[str](), now
    for match in (each for each in reversed(players.results.read) if each.occasion == "game"):
        if not max(switched_on, later - LONGEST_BREAK) <= match.started <= later:
            break
        later = match.started
        for name, seat in zip(players.names_in(match), match.seats, strict=True):
            if name and match.finished:
                games[players.spelling(name)] += 1
                wins[players.spelling(name)] += seat.won
    return [TallyLine(name, games[name], won) for name, won in wins.most_common()]


def head_start_offer(players: Players, game: str, seated: dict[str, int]) -> HeadStartOffer | None:
    """The largest head start that is due, given the seated players' present ones.

    Once one has been raised, no other is offered until a game has been played with it.
    """
    if any(ms > a.own.head_start_ms for n, ms in seated.items() for a in players.counted(n)[-1:]):
        return None
    offers = (offer_for(players, game, seated, name) for name in seated)
    return max(filter(None, offers), key=lambda offer: offer.ms - seated[offer.name], default=None)


def offer_for(
    players: Players, game: str, seated: dict[str, int], name: str
) -> HeadStartOffer | None:
    """A head start that levels a player who keeps losing with whoever beats them most."""
    lost = [each for each in finished(players.counted(name)) if each.match.game == game][-LOSSES:]
    if len(lost) < LOSSES or any(each.own.won for each in lost):
        return None
    numbers = {each.match.number for each in lost}
    met = {n: [a for a in players.counted(n) if a.match.number in numbers] for n in seated}
    rival = max(met, key=lambda other: sum(each.own.won for each in met[other]))
    measured = all(sum(a.own.score.timed for a in met[n]) >= FEWEST_SLAPS for n in (name, rival))
    if not measured or not any(each.own.won for each in met[rival]):
        return None
    own, theirs = round(usual_ms(lost) or 0), round(usual_ms(met[rival]) or 0)
    ms = min(MOST_HEAD_START_MS, (own - theirs + seated[rival]) // STEP_MS * STEP_MS)
    return HeadStartOffer(name, ms, own, rival, theirs) if ms >= seated[name] + STEP_MS else None


def proud_of(players: Players, match: Result) -> list[str]:
    """Something true for each seat of a match, and for each a different kind if there is one."""
    names, used, lines = players.names_in(match), set[str](), []
    # A claim about the past needs all of it.
    compares = match.occasion == "game" and not players.results.waiting
    for seat, name in enumerate(names):
        now = Appearance(match, seat, names)
        before = [each for each in players.counted(name or "") if each.match.number < match.number]
        games = len(finished(before)) + 1
        feats = [*(progress(now, before) if compares else ()), *feats_in(now)]
        feats = feats or [("played", f"Played game number {games}" if compares else "Joined in")]
        kind, line = next((feat for feat in feats if feat[0] not in used), feats[0])
        used.add(kind)
        lines.append(line)
    return lines


def progress(now: Appearance, before: Sequence[Appearance]) -> Iterator[tuple[str, str]]:
    """Yield what a player did better than before, each with its kind, the best first."""
    score, scores = now.own.score, [each.own.score for each in before]
    if now.own.won and not any(each.own.won for each in before):
        yield "win", "A first win!"
    fastest = min((each.best_ms for each in scores if each.best_ms), default=0)
    if score.best_ms and round(score.best_ms) < round(fastest):
        yield "record", f"Fastest slap yet: {score.best_ms:.0f} ms"
    if scores and score.races > max(1, *(each.races for each in scores)):
        yield "most", f"Most races yet: {score.races}"
    if (wins := list(streaks([*finished(before), now]))[-1]) > 1:
        yield "win", f"{wins} wins in a row"
    usual = usual_ms([each for each in before if each.match.game == now.match.game])
    if usual and score.usual_ms and score.timed > 1 and score.usual_ms < QUICKER * usual:
        yield "quicker", f"{usual - score.usual_ms:.0f} ms quicker than usual"


def feats_in(now: Appearance) -> Iterator[tuple[str, str]]:
    """Yield what a player did well in one match, each with its kind, the best first."""
    game, score = game_of_script(now.match.game), now.own.score
    others = [each.score for seat, each in enumerate(now.match.seats) if seat != now.seat]
    if score.best_ms and all(score.best_ms < each.best_ms for each in others if each.best_ms):
        yield "fastest", f"The fastest slap: {score.best_ms:.0f} ms"
    if score.races > max(1, *(each.races for each in others)):
        yield "most races", f"Won the most races: {score.races}"
    if not game.fewest_win and score.biggest_pile > max(1, *(e.biggest_pile for e in others)):
        yield "biggest", f"The biggest pile: {score.biggest_pile} cards"
    if score.races:
        yield "races", f"Won {score.races} races" if score.races > 1 else "Won a race"
    if now.own.won:
        yield "win", "Won the game"
    if not score.faults and any(each.faults for each in others):
        yield "careful", "Made no slips"
    if score.best_ms:
        yield "quick", f"A slap in {score.best_ms:.0f} ms"
    if score.timed > 1:
        yield "tried", f"Went for {score.timed} piles"
    if not game.fewest_win and score.biggest_pile > 1:
        yield "pile", f"Took a pile of {score.biggest_pile} cards"
