"""Applies a table's news to the event, and makes the orders that go back."""

from dataclasses import replace

from slapref.protocol.messages import AssignedGame, CalledOff, Challenge, News, Orders, Result
from slapref.tournament.event import Dispute, Event, EventMatch
from slapref.tournament.scoring import ranked, settled
from slapref.tournament.store import Store

MOST_DISPUTES = 50  # in one game


def match_id(event: Event, match: EventMatch) -> str:
    return f"{event.id}-{match.number}-{match.attempt}"


def judged(event: Event, result: Result) -> tuple[Event, str]:
    """Apply a result from the table that was given the game. Also return what became of it."""
    if not (found := event.game(result.game)):
        return event, "the game had been called off"
    match, game = found
    fits = len(result.places) == len(game.players) and result.places == ranked(result.places)
    if not fits or len(result.hands) not in (0, len(game.players)):
        return event, "its places do not fit the players"
    if game.places:
        kept = match.with_game(replace(game, digest=game.digest or result.digest))
        fate = "a result had been entered by hand" if game.reason else "another result came first"
        return event.with_match(kept), fate
    game = replace(game, places=result.places, hands=result.hands, digest=result.digest)
    return event.with_match(settled(event, match.with_game(game))), "counted"


def with_result(event: Event, store: Store, table: int, result: Result) -> Event:
    body = result.model_dump_json()
    if store.has_result(result.game, table, body):
        return event
    sent_in = store.sent_to(result.game, table)
    if sent_in == event.id:
        event, fate = judged(event, result)
    else:
        fate = "its event had ended" if sent_in else "this table was not given that game"
    kept_in = sent_in or event.id
    if fate == "counted" or not store.is_flooded(kept_in, table):
        store.put_result(result.game, table, body, kept_in, result.digest, bool(sent_in), fate)
    return event


def with_challenge(event: Event, store: Store, table: int, challenge: Challenge) -> Event:
    """Record a challenge. A ruling that the table acted on replaces one that never reached it."""
    mine = [dispute for dispute in event.disputes if dispute.table == table]
    known = next((dispute for dispute in mine if dispute.challenge.id == challenge.id), None)
    ruling = challenge.ruling
    if known:
        if not ruling or ruling == known.challenge.ruling:
            return event
        fresh = replace(known, challenge=known.challenge.model_copy(update={"ruling": ruling}))
        disputes = tuple(fresh if dispute is known else dispute for dispute in event.disputes)
    else:
        full = sum(dispute.challenge.game == challenge.game for dispute in mine) >= MOST_DISPUTES
        if full or store.sent_to(challenge.game, table) != event.id:
            return event
        disputes = (*event.disputes, Dispute(table, challenge))
    if ruling:
        verdict = "upheld" if ruling.upheld else "rejected"
        what = f"At table {table}, the {ruling.by} {verdict} {challenge.player}'s challenge"
        store.note(event.id, f"{what}: {ruling.reason}")
    return replace(event, disputes=disputes)


def with_news(event: Event, store: Store, table: int, news: News) -> Event:
    for challenge in news.challenges:
        event = with_challenge(event, store, table, challenge)
    for result in news.results:
        event = with_result(event, store, table, result)
    match = event.at_tables.get(table)
    if match and news.score and news.score.phase in ("play", "paused", "over"):
        for game in match.games:
            if game.id == news.score.game and not game.begun:
                event = event.with_match(match.with_game(replace(game, begun=True)))
    return event


def orders(event: Event, table: int, match: EventMatch | None, news: News) -> Orders:
    """Return a table's orders. Store `news` first, since they let the table forget its results."""
    games = tuple(
        AssignedGame(
            id=game.id,
            match=match_id(event, match),
            title=event.title(match, game),
            players=event.names(game.players),
            rules=event.plan.rules,
        )
        for game in (match.games if match else ())
        if match and not game.places
    )
    asked = {challenge.id for challenge in news.challenges}
    ours = [d for d in event.disputes if d.table == table and d.challenge.id in asked]
    owed = (d for d in ours if news.owed and d.challenge.id == news.owed.challenge)
    scored = news.score.game if news.score else ""
    why = "" if scored in (game.id for game in games) else event.why_called_off(scored)
    return Orders(
        event=event.plan.name,
        game=event.plan.game,
        games=games,
        stored=tuple(result.game for result in news.results),
        rulings=tuple(d.challenge.ruling for d in ours if d.challenge.ruling),
        corrections=next((d.corrections for d in owed), ()),
        called_off=CalledOff(game=scored, why=why[:300]) if why else None,
        steward_pin=event.steward_pins[table - 1],
        arbiter_pin=event.arbiter_pin,
    )
